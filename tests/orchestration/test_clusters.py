"""The manual's recipe for several clusters in stages, and sdb on a master, against two clusters."""

import contextlib
import json

import pytest

from tests import manual
from tests.harness import cluster as clusters
from tests.harness import site
from tests.harness.site import MINION
from tests.objects import secret, unready

PASSWORD = "p'\"ss: {word}\n"


@pytest.fixture(scope="module")
def by_alias():
    with contextlib.ExitStack() as stack:
        options = {"with_node": False, "is_thrifty": True, "with_controllers": False}
        started = {
            name: stack.enter_context(clusters.start(**options)) for name in ("canary", "eu")
        }
        for each in started.values():
            each.create_namespace("shop")
        yield started


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("srv")
    files = manual.files_of("guides/clusters.md") | manual.files_of("topics/sdb.md")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text.replace("'deployer'", f"'{MINION}'").replace(", 'us'", ""))
    (folder / "pillar/top.sls").write_text("base: {'*': [database]}")
    # A version is unwell in a cluster while there is a file that says so.
    well = f"well:\n  cmd.run:\n    - name: test ! -e {folder}/unwell-{{{{ pillar.cluster }}}}\n"
    never_ready = f"{{% if pillar.version == 'slow' %}}\n---\n{json.dumps(unready())}{{% endif %}}"
    for name, more in {"salt/shop/check.sls": well, "salt/shop/app.yaml": never_ready}.items():
        (folder / name).write_text(files[name] + more)
    return folder


@pytest.fixture(scope="module")
def salt(by_alias, root):
    canary = by_alias["canary"]
    canary.kubectl("create", "-n", "shop", "-f-", stdin=secret("db", password=PASSWORD))
    aliases = {name: {"kubeconfig": each.kubeconfig} for name, each in by_alias.items()}
    # The master renders pillar with these grains, and must not take a setting from them.
    grains = {"kubernetes.kubeconfig": by_alias["eu"].kubeconfig, "kubernetes.qps": "nonsense"}
    minion = {"kubernetes.clusters": aliases, "kubernetes.qps": 0, "grains": grains}
    master = {"kubernetes.kubeconfig": canary.kubeconfig, "k8s": {"driver": "kubernetes"}}
    with site.start(
        canary.kubeconfig, root / "salt", root / "pillar", {MINION: minion}, master
    ) as started:
        yield started


def test_clusters_are_deployed_in_stages_and_all_return_after_a_failure(salt, by_alias, root):
    def roll_out(version):
        pillar = f"pillar={json.dumps({'version': version})}"
        done = salt.run("salt-run", "master", "state.orchestrate", "shop.rollout", pillar)
        print(done.stdout)
        live = [each.get("cm", "settings", "shop")["data"]["version"] for each in by_alias.values()]
        return done.returncode == 0, live

    def revisions(alias):
        job = (MINION, "kubernetes.app_history", "shop", "namespace=shop", f"cluster={alias}")
        return len(salt.job(*job)[1][MINION])

    assert roll_out("one") == (True, ["one", "one"])
    assert roll_out("two") == (True, ["two", "two"])
    assert (roll_out("slow"), revisions("eu")) == ((False, ["two", "two"]), 2)

    (root / "unwell-canary").touch()
    assert (roll_out("three"), revisions("eu")) == ((False, ["two", "two"]), 2)
    assert roll_out("two") == (False, ["two", "two"])  # which must not return to "one"

    (root / "unwell-canary").rename(root / "unwell-eu")
    assert (roll_out("three"), revisions("eu")) == ((False, ["two", "two"]), 4)

    (root / "unwell-eu").unlink()
    assert roll_out("three") == (True, ["three", "three"])


def test_master_reads_a_secret_into_pillar_or_fails_the_run(salt, by_alias, root, tmp_path):
    state = root / "salt/database.sls"
    state.write_text(state.read_text().replace("/etc/shop", str(tmp_path)))
    assert salt.job(MINION, "state.apply", "database")[0] == 0
    assert (tmp_path / "db-password").read_text() == PASSWORD

    by_alias["canary"].kubectl("delete", "-n", "shop", "secret/db")
    status, returned = salt.job(MINION, "state.apply", "database")
    assert (status != 0, "Pillar failed to render" in str(returned)) == (True, True)
    assert "Secret shop/db not found" in salt.log("master")
    assert (tmp_path / "db-password").read_text() == PASSWORD
    asked = salt.run("salt-run", "master", "sdb.get", "sdb://k8s/shop/secret/db/password")
    assert (asked.returncode, asked.stdout, "shop/db not found" in asked.stderr) == (1, "", True)
