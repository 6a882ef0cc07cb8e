"""What an apply alone gets wrong: immutable fields, autoscaled counts, strategies, restarts."""

import copy
import json

import pytest

from tests.harness.processes import wait_until
from tests.objects import (
    RBAC,
    annotated,
    configmap,
    container_of,
    crd,
    job,
    make,
    pod,
    secret,
    widget,
    workload,
    writes,
)

IDLE = {"suspend": True}


def selecting(kind, label, **spec):
    made = workload(kind, replicas=0)
    made["spec"] |= spec
    made["spec"]["selector"]["matchLabels"]["app"] = label
    return made


def binding(role):
    reference = {"apiGroup": RBAC.split("/")[0], "kind": "ClusterRole", "name": role}
    return make(RBAC, "RoleBinding", "it", roleRef=reference)


def sized(cpu):
    made = pod(schedulerName="none")
    made["spec"]["containers"][0]["resources"] = {"requests": {"cpu": cpu}}
    return made


def claim(mode):
    spec = {"accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}}
    return make("v1", "PersistentVolumeClaim", "it", spec=spec)


def uid_of(cluster, manifest, ns):
    return cluster.get(manifest["kind"], manifest["metadata"]["name"], ns)["metadata"]["uid"]


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        (job("true", **IDLE), job("false", **IDLE), "spec.template"),
        (sized("1m"), sized("2m"), "resources.requests.cpu"),
        (selecting("Deployment", "a"), selecting("Deployment", "b"), "spec.selector"),
        (
            selecting("StatefulSet", "a"),
            selecting("StatefulSet", "a", serviceName="b"),
            "serviceName",
        ),
        (configmap(a="1") | {"immutable": True}, configmap(a="2"), "data"),
        (secret(a="value-one") | {"immutable": True}, secret(a="value-two"), "data.a"),
        (binding("view"), binding("edit"), "roleRef"),
    ],
    ids=lambda value: value["kind"] if isinstance(value, dict) else "",
)
def test_immutable_change_is_named_and_made_only_with_replace(minion, cluster, ns, old, new, field):
    cluster.wait_for_account(ns)
    minion.present(old, namespace=ns)
    uid = uid_of(cluster, old, ns)
    with cluster.requests() as requests:
        refused = minion.present(new, namespace=ns)
        preview = minion.present(new, namespace=ns, replace=True, test=True)
    assert (refused.result, writes(requests)) == (False, [])
    assert field in refused.comment
    assert "replace: true" in refused.comment
    assert [change["new"] for change in preview.changes.values()] == ["would replace"]
    replaced = minion.present(new, namespace=ns, replace=True)
    (change,) = replaced.changes["applied"].values()
    assert change.startswith("replaced\n")
    assert uid_of(cluster, new, ns) != uid
    assert minion.present(new, namespace=ns, replace=True).is_unchanged
    assert "value-" not in str([refused, preview, replaced])


def test_nothing_is_deleted_for_a_replacement_that_is_invalid(minion, cluster, ns):
    minion.present(job("true", **IDLE), namespace=ns)
    merely_invalid = job("true", **IDLE, backoffLimit=-1)
    both = job("false", **IDLE, backoffLimit=-1)
    with cluster.requests() as requests:
        results = [minion.present(m, namespace=ns, replace=True) for m in (merely_invalid, both)]
    assert writes(requests) == []
    assert all("spec.backoffLimit" in result.comment for result in results)
    assert "the new one is refused" in results[1].comment


def test_what_holds_data_is_never_replaced(minion, cluster, ns, fresh):
    with_claims = {"persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete"}}
    pairs = [
        (claim("ReadWriteOnce"), claim("ReadWriteMany")),
        (crd(fresh), crd(fresh, "Cluster")),
        (selecting("StatefulSet", "a", **with_claims), selecting("StatefulSet", "b")),
    ]
    for old, new in pairs:
        minion.present(old, namespace=ns)
        with cluster.requests() as requests:
            result = minion.present(new, namespace=ns, replace=True)
        assert writes(requests) == []
        assert "replace: true does not apply" in result.comment


def test_replacement_takes_nothing_from_other_owners(minion, cluster, ns):
    theirs = configmap(a="1", b="2") | {"immutable": True}
    minion.present(theirs, namespace=ns, field_manager="other")
    partial = minion.present(configmap(a="9"), namespace=ns, replace=True, force_conflicts=True)
    assert "would be lost: b" in partial.comment
    assert "conflict" in minion.present(configmap(a="9", b="2"), namespace=ns, replace=True).comment
    minion.state("secret_present", namespace=ns, string_data={"a": "b"})
    assert minion.state("secret_present", namespace=ns, secret_type="a.b/c", replace=True).changes
    assert cluster.get("secret", "it", ns)["data"] == {"a": "Yg=="}


def test_replaced_custom_resource_keeps_what_it_owned(minion, cluster, ns, fresh):
    fixed = {
        "x-kubernetes-validations": [{"rule": "self == oldSelf", "message": "it is immutable"}]
    }
    manifests = [crd(fresh, size={"type": "integer"} | fixed), widget(fresh, size=1)]
    made = minion.call("kubernetes.apply", manifests, namespace=ns)[1]
    owned = claim("ReadWriteOnce")
    reference = {key: made[key] for key in ("apiVersion", "kind")}
    reference |= {key: made["metadata"][key] for key in ("name", "uid")}
    owned["metadata"]["ownerReferences"] = [reference]
    minion.present(owned, namespace=ns)
    assert "replaced" in str(
        minion.present(widget(fresh, size=2), namespace=ns, replace=True).changes
    )
    assert "ownerReferences" not in cluster.get("pvc", "it", ns)["metadata"]


def test_replacement_that_a_finalizer_holds_up_reports_the_deletion(minion, ns):
    minion.present(configmap("it", {"finalizers": ["a.b/c"]}) | {"immutable": True}, namespace=ns)
    result = minion.present(
        configmap("it", a="b"), namespace=ns, replace=True, wait=True, timeout=2
    )
    assert result.changes["applied"][f"v1/ConfigMap/{ns}/it"].startswith("deleted")
    assert "its replacement is not made" in result.comment
    assert "a.b/c" in result.comment


def test_typed_state_replaces_a_job_and_waits_for_the_new_one(minion, ns, needs_node):
    def present(script, **arguments):
        return minion.state("job_present", namespace=ns, spec=job(script)["spec"], **arguments)

    assert present("false", wait=True).result is False
    assert "would replace" in present("true", replace=True, wait=True, test=True).comment
    result = present("true", replace=True, wait=True)
    assert (result.result, result.comment.splitlines()[0]) == (True, "Job replaced")


def test_failed_job_that_asks_for_it_is_run_again(minion, cluster, ns, needs_node):
    manifest = annotated(job("false"), {"pulumi.com/replaceUnready": "true"})
    minion.present(manifest, namespace=ns, wait=True)
    assert "replaced" in str(minion.present(manifest, namespace=ns).changes)


@pytest.mark.parametrize("typed", [False, True])
def test_autoscaler_keeps_its_count(minion, cluster, ns, typed):
    manifest = workload("Deployment", "it", 1)
    manifest["spec"]["template"]["spec"]["schedulerName"] = "none"

    def present(**arguments):
        if typed:
            return minion.state(
                "deployment_present", namespace=ns, spec=manifest["spec"], **arguments
            )
        return minion.present(manifest, namespace=ns, **arguments)

    def replicas():
        return cluster.get("deployment", "it", ns)["spec"]["replicas"]

    present()
    cluster.kubectl("autoscale", "deployment/it", "--min=3", "--max=5", "-n", ns)
    wait_until(lambda: replicas() == 3, "the autoscaler")
    for test in (True, False):
        result = present(test=test)
        assert result.is_unchanged
        assert f"its 3 replicas are left to HorizontalPodAutoscaler {ns}/it" in result.comment
    container_of(manifest)["image"] = "other:1"
    assert "replicas" not in str(present().changes)
    assert replicas() == 3
    manifest["spec"]["selector"]["matchLabels"]["new"] = "label"
    assert "replaced" in str(present(replace=True))
    assert (present().is_unchanged, replicas()) == (True, 3)
    cluster.kubectl("delete", "hpa/it", "-n", ns)
    assert (present().result, replicas()) == (True, 1)


def test_count_that_is_dropped_for_an_autoscaler_stays(minion, cluster, ns):
    manifest = workload("Deployment", "it", 2)
    manifest["spec"]["template"]["spec"]["schedulerName"] = "none"
    minion.present(manifest, namespace=ns)
    cluster.kubectl("autoscale", "deployment/it", "--min=1", "--max=5", "-n", ns)
    without = copy.deepcopy(manifest)
    del without["spec"]["replicas"]
    assert minion.present(without, namespace=ns).is_unchanged
    cluster.kubectl("scale", "deployment/it", "--replicas=4", "-n", ns)
    assert "force_conflicts" in minion.present(manifest, namespace=ns).comment


@pytest.mark.parametrize("maker", ["salt", "kubectl", "typed"])
def test_live_deployment_is_switched_to_recreate_and_back(minion, cluster, ns, maker):
    manifest = workload("Deployment", "it", 0)

    def present(**arguments):
        if maker == "typed":
            return minion.state(
                "deployment_present", namespace=ns, spec=manifest["spec"], **arguments
            )
        return minion.present(manifest, namespace=ns, **arguments)

    if maker == "kubectl":
        cluster.kubectl("apply", "-n", ns, "-f", "-", stdin=manifest)
    else:
        present()
    manifest["spec"]["strategy"] = {"type": "Recreate"}
    preview = present(test=True)
    assert preview.result is None, preview.comment
    assert present().changes
    assert cluster.get("deployment", "it", ns)["spec"]["strategy"] == {"type": "Recreate"}
    assert present().is_unchanged
    del manifest["spec"]["strategy"]
    assert present().changes
    assert present().is_unchanged


def states(ns, value, **others):
    """Return an SLS with the ConfigMap "settings", and other states as (function, arguments)."""
    declared = {"settings": ("configmap_present", {"data": {"mode": value}}), **others}
    return json.dumps(
        {
            name: {
                f"kubernetes.{function}": [{k: v} for k, v in (given | {"namespace": ns}).items()]
            }
            for name, (function, given) in declared.items()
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
