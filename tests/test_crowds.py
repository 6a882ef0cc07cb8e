"""Many writers at once: parallel states, and two minions."""

import json
import subprocess

from tests.charts import Release, marker
from tests.harness.minion import Minion, declared
from tests.objects import configmap, deployment, secret


def results_of(output):
    return {key.split("_|-")[1]: each for key, each in json.loads(output)["local"].items()}


def test_fifty_parallel_states_on_one_object_lose_nothing(minion, cluster, ns):
    cluster.kubectl("create", "-n", ns, "-f-", stdin=configmap("shared"))
    common = [{"namespace": ns}, {"parallel": True}]
    kinds = [
        lambda key: {"configmap_data_present": [{"object": "shared"}, {"data": {key: "1"}}]},
        lambda key: {"secret_generated": [{"name": "shared"}, {"keys": [key]}]},
    ]
    sls = {
        f"k{n}": {f"kubernetes.{f}": given + common for f, given in kinds[n % 2](f"k{n}").items()}
        for n in range(50)
    }
    minion.write("crowd.sls", sls)
    results = results_of(minion.salt_call("--out=json", "state.apply", "crowd").stdout)
    assert [r["comment"] for r in results.values() if not (r["result"] and r["changes"])] == []
    keys = [*cluster.get("configmap", "shared", ns)["data"]]
    assert sorted([*keys, *cluster.get("secret", "shared", ns)["data"]]) == sorted([*sls, "key"])


def test_two_minions_on_the_same_objects_both_succeed(minion, cluster, ns, tmp_path):
    release = Release(minion, cluster, ns, tmp_path)
    release.write(hook=marker("hook", "pre-install"))
    objects = [deployment(), secret(key="value"), *(configmap(f"c{n}") for n in range(20))]
    states = {
        "helm_release_present": {"name": "shop", "chart": str(minion.files / ns)},
        "manifest_present": {"manifest": objects},
        "configmap_present": {"name": "typed", "data": {"key": "value"}},
        "app_present": {"name": "shop", "manifest": configmap("app")},
    }
    sls = {
        name: declared(f"kubernetes.{name}", **given | {"namespace": ns})
        for name, given in states.items()
    }
    jobs = []
    for name in ("left", "right"):
        (home := tmp_path / name).mkdir()
        rival = Minion(home, id=name, **{"kubernetes.kubeconfig": cluster.kubeconfig})
        rival.write("same.sls", sls)
        command = rival.command("--out=json", "state.apply", "same")
        jobs.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
    runs = [results_of(job.communicate()[0]) for job in jobs]
    assert [each["comment"] for run in runs for each in run.values() if not each["result"]] == []
    assert release.statuses() == ["deployed"]
    assert all(result.is_unchanged for result in minion.sls(json.dumps(sls)).values())
