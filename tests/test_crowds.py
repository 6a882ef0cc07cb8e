"""Many writers at once, and releases whose writer is killed."""

import itertools
import json
import os
import subprocess

import pytest

from tests.charts import Release, marker
from tests.harness.faults import forward, lost
from tests.harness.minion import Minion
from tests.harness.site import bridges_of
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
        name: {f"kubernetes.{name}": [{k: v} for k, v in (given | {"namespace": ns}).items()]}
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


def test_release_that_is_overtaken_between_its_plan_and_its_lease_plans_anew(
    minion, cluster, proxy, ns, tmp_path
):
    release = Release(minion, cluster, ns, tmp_path)

    def overtake(exchange):
        proxy.rule = None
        release.helm("install")
        forward(exchange)

    with proxy.following(lambda request: overtake if "/leases/" in request.path else None):
        assert release.deploy(host=proxy.url).is_unchanged
    assert release.statuses() == ["deployed"]


@pytest.mark.parametrize("operation", ["install", "upgrade", "uninstall"])
def test_release_killed_after_each_write_converges(minion, cluster, proxy, ns, tmp_path, operation):
    release = Release(minion, cluster, ns, tmp_path)
    release.write(hook=marker("hook", "pre-install,pre-upgrade"))

    def kill():
        for bridge in bridges_of(os.getpid()):
            bridge.kill()

    def killing_at(point):
        numbers = itertools.count(1)
        return lambda r: lost(meanwhile=kill) if r.is_write and next(numbers) == point else None

    for point in itertools.count(1):
        release.remove() if operation == "install" else release.deploy()
        arguments = {} if operation == "uninstall" else {"values": {"greeting": str(point)}}
        run = release.remove if operation == "uninstall" else release.attempt
        with proxy.following(killing_at(point)):
            run(host=proxy.url, **arguments)
        release.kubectl("delete", "leases", "--all")  # rather than wait for them to run out
        assert run(**arguments).result is True
        if operation == "uninstall":
            assert release.kubectl("get", "secrets,leases", "-oname") == ""
            assert release.get("configmap", "shop-web") is None
        else:
            assert (release.settings["greeting"], release.statuses()[-1]) == (
                str(point),
                "deployed",
            )
        if not proxy.faulted:
            break
    assert point > 4
