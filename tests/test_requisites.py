"""What watch, listen, prereq and onchanges do to these states."""

import json

import pytest

from tests.harness.minion import declared
from tests.objects import (
    configmap,
    container_of,
    workload,
)


def states(ns, value, **others):
    """Return an SLS with the ConfigMap "settings", and other states as (function, arguments)."""
    listed = {"settings": ("configmap_present", {"data": {"mode": value}}), **others}
    return json.dumps(
        {
            name: declared(f"kubernetes.{function}", **given | {"namespace": ns})
            for name, (function, given) in listed.items()
        }
    )


ON_SETTINGS = [{"kubernetes": "settings"}]


def test_watch_restarts_pods_that_bad_settings_broke_and_waits(minion, cluster, ns, needs_node):
    probe = {"exec": {"command": ["sh", "-c", 'test "$mode" = good']}, "periodSeconds": 1}
    settings = [{"configMapRef": {"name": "settings"}}]
    spec = workload("Deployment", envFrom=settings, readinessProbe=probe)["spec"]

    def run(value, timeout, **options):
        arguments = {"spec": spec, "wait": True, "timeout": timeout, "watch": ON_SETTINGS}
        return minion.sls(states(ns, value, web=("deployment_present", arguments)), **options)[
            "web"
        ]

    assert run("bad", 2).result is False
    key = f"apps/v1/Deployment/{ns}/web"
    preview = run("good", 60, test=True)
    assert (preview.result, preview.changes) == (None, {"restarted": {key: "would restart"}})
    result = run("good", 60)
    assert (result.result, result.changes) == (True, {"restarted": {key: "restarted"}})
    assert cluster.get("deployment", "web", ns)["status"]["availableReplicas"] == 1
    assert run("good", 60).is_unchanged
    minion.state("deployment_absent", name="web", namespace=ns)


@pytest.mark.parametrize("watch", ["settings", {"kubernetes": "sett*"}, {"sls": "settings"}])
def test_watch_restarts_what_the_state_itself_does_not_roll(minion, ns, watch):
    def run(value):
        rolled, labelled = (workload("Deployment", name, 0) for name in "ab")
        container_of(rolled)["image"] = f"a:{value}"
        labelled["metadata"]["labels"] = {"version": value}
        arguments = {"manifest": [rolled, labelled], "watch": [watch]}
        sls = json.loads(states(ns, value, app=("manifest_present", arguments)))
        minion.write("settings.sls", {"settings": sls.pop("settings")})
        return minion.sls(json.dumps(sls | {"include": ["settings"]}))["app"].changes

    assert list(run("1")) == ["applied"]
    assert run("2")["restarted"] == {f"apps/v1/Deployment/{ns}/b": "restarted"}


def test_listen_restarts_a_manifests_workloads_and_other_kinds_do_nothing(minion, ns):
    manifests = [workload("Deployment", "a", 0), workload("StatefulSet", "b", 0), configmap("c")]
    others = {
        "app": ("manifest_present", {"manifest": manifests, "listen": ON_SETTINGS}),
        "other": ("secret_present", {"data": {"a": "b"}, "watch": ON_SETTINGS}),
        "heard": ("service_account_present", {"listen": ON_SETTINGS}),
        "before": ("configmap_present", {"data": {"a": "b"}, "prereq": ON_SETTINGS}),
        "after": ("secret_absent", {"onchanges": ON_SETTINGS}),
    }
    minion.sls(states(ns, "1", **others))
    same = minion.sls(states(ns, "1", **others))
    assert all(result.is_unchanged for result in same.values())
    assert "No changes" in same["before"].comment
    assert "onchanges" in same["after"].comment
    results = minion.sls(states(ns, "2", **others))
    assert len(results["listener_app"].changes["restarted"]) == 2
    assert results["other"].is_unchanged
    assert results["listener_heard"].is_unchanged
    assert "desired state" in results["before"].comment
    assert "does not exist" in results["after"].comment
    assert not any(result.warnings for result in results.values())


@pytest.mark.parametrize("function", ["service_present", "deployment_present"])
def test_watch_does_not_hide_a_failure(minion, ns, function):
    minion.present(workload("Deployment", "it", 0), namespace=ns)
    invalid = (function, {"spec": {"no_such_field": 1}, "watch": ON_SETTINGS})
    result = minion.sls(states(ns, "1", it=invalid))["it"]
    assert (result.result, result.changes) == (False, {})


def test_watch_does_not_claim_a_restart_that_cannot_happen(minion, ns):
    spec = workload("StatefulSet", replicas=0)["spec"] | {"updateStrategy": {"type": "OnDelete"}}
    watching = ("statefulset_present", {"spec": spec, "watch": ON_SETTINGS})
    minion.sls(states(ns, "1", it=watching))
    result = minion.sls(states(ns, "2", it=watching))["it"]
    assert result.is_unchanged
    assert result.warnings == [
        f"StatefulSet {ns}/it is not restarted, since its strategy is OnDelete"
    ]
