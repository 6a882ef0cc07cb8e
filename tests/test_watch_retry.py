"""Salt's retry runs a state again, and its watch or listen must not restart the Pods again."""

import json

import pytest

from tests.charts import write_chart
from tests.harness.minion import declared
from tests.objects import container_of, workload

RETRY = {"attempts": 3, "interval": 0}
FUNCTIONS = ["deployment_present", "manifest_present", "app_present", "helm_release_present"]


def source_of(minion, ns, function, web):
    if function == "deployment_present":
        return {"spec": web["spec"]}
    if function == "helm_release_present":
        return {"chart": write_chart(minion, ns, settings=web)}
    return {"manifest": [web]}


def tree(ns, mode, function, arguments):
    """The state "web", and the ConfigMap "settings" that it can watch."""
    listed = {
        "settings": ("configmap_present", {"data": {"mode": mode}}),
        "web": (function, arguments),
    }
    return {
        name: declared(f"kubernetes.{fun}", **given | {"namespace": ns})
        for name, (fun, given) in listed.items()
    }


def generation(cluster, ns):
    return cluster.get("deployment", "web", ns)["metadata"]["generation"]


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("requisite", ["watch", "listen"])
def test_retry_restarts_once_for_each_change(minion, cluster, ns, function, requisite):
    # No attempt gives the result that is waited for, so all three are made.
    arguments = source_of(minion, ns, function, workload("Deployment", "web", 0)) | {
        requisite: [{"kubernetes": "settings"}],
        "retry": RETRY | {"until": False},
    }
    minion.sls(json.dumps(tree(ns, "0", function, arguments)))

    for mode in "12":
        before = generation(cluster, ns)
        results = minion.sls(json.dumps(tree(ns, mode, function, arguments)))

        result = results["web" if requisite == "watch" else "listener_web"]
        assert "Attempt 2" in result.comment
        assert generation(cluster, ns) == before + 1
        assert result.changes == {"restarted": {f"apps/v1/Deployment/{ns}/web": "restarted"}}


@pytest.mark.parametrize("function", FUNCTIONS)
def test_retry_does_not_restart_what_the_first_attempt_rolled(minion, cluster, ns, function):
    def run(mode):
        web = workload("Deployment", "web", 0)
        container_of(web)["image"] = f"a:{mode}"
        arguments = {"watch": ["settings"], "retry": RETRY | {"until": False}}
        arguments |= source_of(minion, ns, function, web)
        return minion.sls(json.dumps(tree(ns, mode, function, arguments)))["web"]

    assert run("1").result
    assert run("2").result

    assert generation(cluster, ns) == 2


def test_retry_of_a_wait_that_fails_restarts_once(minion, cluster, ns):
    spec = workload("Deployment", "web", 1)["spec"]
    spec["template"]["spec"]["nodeSelector"] = {"no": "such-node"}
    minion.sls(json.dumps(tree(ns, "1", "deployment_present", {"spec": spec})))
    arguments = {"spec": spec, "wait": True, "timeout": 2, "watch": ["settings"], "retry": RETRY}

    result = minion.sls(json.dumps(tree(ns, "2", "deployment_present", arguments)))["web"]

    assert (result.result, list(result.changes)) == (False, ["restarted"])
    assert len(json.loads(cluster.kubectl("get", "rs", "-n", ns, "-ojson"))["items"]) == 2
    minion.state("deployment_absent", name="web", namespace=ns)


def test_each_state_run_of_one_job_restarts(minion, cluster, ns):
    arguments = {"spec": workload("Deployment", "web", 0)["spec"], "watch": ["settings"]}
    # The first state starts the bridge that the runs within the job then share.
    outer = {ns: {"kubernetes.namespace_present": []}}
    for mode in "123":
        minion.write(f"{ns}-{mode}.sls", tree(ns, mode, "deployment_present", arguments))
        outer[f"run {mode}"] = {"module.run": [{"state.sls": [{"mods": f"{ns}-{mode}"}]}]}

    assert all(each.result for each in minion.sls(json.dumps(outer)).values())

    assert generation(cluster, ns) == 3
