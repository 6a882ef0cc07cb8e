"""One SLS file, from each place where Salt can run it."""

import json

import pytest

from tests.harness import site
from tests.harness.processes import wait_until
from tests.harness.site import MINION, bridges_of

THREADED = "threaded"

FILES = {
    "settings.yaml": """\
apiVersion: v1
kind: ConfigMap
metadata: {name: from-file}
data: {place: {{ pillar.ns }} }
""",
    "shop.sls": """\
manifests:
  kubernetes.manifest_present:
    - source: salt://settings.yaml
    - template: jinja
    - namespace: {{ pillar.ns }}
typed:
  kubernetes.configmap_present:
    - namespace: {{ pillar.ns }}
    - data: {key: value}
""",
    "through_a_minion.sls": f"""\
deploy:
  salt.state:
    - tgt: {MINION}
    - sls: shop
    - pillar: {{ns: {{{{ pillar.ns }}}} }}
""",
}


@pytest.fixture(scope="module")
def salt(cluster, tmp_path_factory):
    files = tmp_path_factory.mktemp("files")
    for name, text in FILES.items():
        (files / name).write_text(text)
    minions = {MINION: {}, THREADED: {"multiprocessing": False}}
    master = {"kubernetes.kubeconfig": cluster.kubeconfig}
    pillar = site.write_pillar(tmp_path_factory.mktemp("pillar"))
    with site.start(cluster.kubeconfig, files, pillar, minions, master) as started:
        yield started


@pytest.fixture
def converges(cluster, ns):
    """Check a function that takes the command's arguments, and returns the states' results."""

    def check(run):
        def outcomes(*more):
            results = run(f"pillar={json.dumps({'ns': ns})}", *more).values()
            return {(each["result"], bool(each["changes"])) for each in results}

        assert outcomes("test=True") == {(None, True)}
        assert cluster.get("configmap", "typed", ns) is None
        assert outcomes() == {(True, True)}
        assert cluster.get("configmap", "from-file", ns)["data"] == {"place": ns}
        assert outcomes() == {(True, False)}

    return check


def test_salt_call_without_a_master(minion, converges):
    for name, text in FILES.items():
        minion.write(name, text)

    def run(*arguments):
        done = minion.salt_call("--local", "--out=json", "state.apply", "shop", *arguments)
        return json.loads(done.stdout)["local"]

    converges(run)


@pytest.mark.parametrize("name", [MINION, THREADED])
def test_job_of_a_minion(salt, converges, name):
    converges(lambda *arguments: salt.job(name, "state.apply", "shop", *arguments)[1][name])
    wait_until(lambda: not bridges_of(salt.daemons[name].pid), "the end of the jobs' bridges")


@pytest.mark.parametrize("sls", ["through_a_minion", "shop"])
def test_orchestration(salt, converges, sls):
    def run(*arguments):
        done = salt.run("salt-run", "master", "--out=json", "state.orchestrate", sls, *arguments)
        (results,) = json.loads(done.stdout)["data"].values()
        return results

    converges(run)
