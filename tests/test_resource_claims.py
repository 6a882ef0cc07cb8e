"""Two minions that have the same ID: for one object, or for one in each of two clusters."""

import json

import pytest

from tests.harness import cluster as clusters
from tests.harness import site
from tests.harness.processes import wait_until
from tests.harness.site import MINION
from tests.targets import QUICK, block, reads, results

OTHER = "other"
ID = "namespace:default"


@pytest.fixture(scope="module")
def second():
    with clusters.start(with_node=False, is_thrifty=True, with_controllers=False) as started:
        yield started


@pytest.fixture(scope="module", params=["stock", "matching"])
def salt(request, cluster, second, tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    pillar = site.write_pillar(home / "pillar", **{MINION: {}, OTHER: {}})
    aliases = {"kubernetes.clusters": {"second": {"kubeconfig": second.kubeconfig}}}
    master = QUICK | {"kubernetes.match_resources": request.param == "matching"}
    minions = dict.fromkeys((MINION, OTHER), aliases)
    with site.start(cluster.kubeconfig, home, pillar, minions, master) as started:
        started.pillar, started.blocks = pillar, {}
        yield started


def give(salt, **blocks):
    """Give minions these blocks, or None for none, and wait until the master has heard."""
    selection = {"kinds": ["namespace"], "label_selector": "kubernetes.io/metadata.name=default"}
    for name, keys in blocks.items():
        had, salt.blocks[name] = salt.blocks.get(name), keys
        if keys == had:
            continue
        # Without a block first, so that the master's copy of the grain is seen to change.
        steps = [{}] * (had is not None) + ([] if keys is None else [block(**selection, **keys)])
        for data in steps:
            (salt.pillar / f"{name}.sls").write_text(json.dumps(data))
            assert salt.job(name, "saltutil.refresh_pillar", "wait=True")[0] == 0
            wait_until(
                lambda n=name, d=data: (
                    (n in salt.matches("-G", "salt_resources:kubernetes:*")) == bool(d)
                ),
                f"the IDs of {name}",
            )


def read(salt, cluster, second, *target):
    """Return a job's status and results, and how often it has run in each cluster."""
    with cluster.requests() as here, second.requests() as there:
        status, returns = salt.job(*target, "kubernetes.get_object")
        for name in (MINION, OTHER):  # A second run would come after the first one's return.
            if salt.daemons[name].returncode is None:
                wait_until(lambda n=name: not salt.job(n, "saltutil.running")[1][n], "the job")
    runs = [reads(each, "/namespaces/default") for each in (here, there)]
    return status, results(returns), runs


@pytest.mark.parametrize("target", [[ID], ["-G", "name:default"]])
def test_same_block_on_two_minions_is_refused_with_the_remedy(salt, cluster, second, target):
    give(salt, **{MINION: {}, OTHER: {}})
    status, returns, runs = read(salt, cluster, second, *target)
    assert (status, runs, list(returns)) == (1, [0, 0], [ID])
    assert f"{MINION} and {OTHER} each have this ID; name one as managed_by" in returns[ID]


def test_minion_is_alone_again_once_the_other_has_no_block(salt, cluster, second):
    give(salt, **{MINION: {}, OTHER: {}})
    give(salt, **{OTHER: None})
    status, returns, runs = read(salt, cluster, second, ID)
    assert (status, runs, returns[ID]["kind"]) == (0, [1, 0], "Namespace")


def test_emptied_mine_lets_no_job_run_twice(salt, cluster, second):
    give(salt, **{MINION: {}, OTHER: {}})
    assert salt.job("-L", f"{MINION},{OTHER}", "mine.flush")[0] == 0
    salt.blocks = dict.fromkeys(salt.blocks, "unclaimed")  # so the next test gives them again
    assert read(salt, cluster, second, ID)[2] in ([0, 0], [1, 0])
    assert read(salt, cluster, second, ID)[2] == [0, 0]


@pytest.mark.parametrize("are_named", [False, True])
def test_id_in_two_clusters_is_refused_with_the_remedy(salt, cluster, second, are_named):
    blocks = {name: {"managed_by": name} if are_named else {} for name in (MINION, OTHER)}
    blocks[OTHER]["cluster"] = "second"
    give(salt, **blocks)
    status, returns, runs = read(salt, cluster, second, ID)
    assert (status, runs) == (1, [0, 0])
    assert "different clusters; give each cluster's pillar block an id_prefix" in returns[ID]


def test_prefix_tells_the_clusters_apart(salt, cluster, second):
    give(salt, **{MINION: {}, OTHER: {"cluster": "second", "id_prefix": "east"}})
    assert read(salt, cluster, second, ID)[::2] == (0, [1, 0])
    assert read(salt, cluster, second, f"east:{ID}")[::2] == (0, [0, 1])


def test_minion_that_was_named_last_runs_the_job_even_if_the_other_is_down(salt, cluster, second):
    give(salt, **{OTHER: {"managed_by": OTHER}, MINION: {"managed_by": MINION}})
    assert read(salt, cluster, second, ID)[::2] == (0, [1, 0])
    salt.kill(OTHER)
    assert read(salt, cluster, second, ID)[::2] == (0, [1, 0])
