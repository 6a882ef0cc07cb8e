"""What an app deletes, and what it never does."""

import pytest

from tests.apps import PART_OF, App, claim, kapp
from tests.harness.processes import wait_until
from tests.objects import (
    annotated,
    configmap,
    crd,
    deployment,
    hasty,
    make,
    namespace,
    secret,
    widget,
    workload,
    writes,
)

A, B = configmap("a"), configmap("b")


def test_what_leaves_the_source_is_previewed_and_then_deleted(app, cluster):
    with cluster.requests() as requests:
        assert app.deploy(A, B, test=True).changes.keys() == {app.key("a"), app.key("b")}
    assert writes(requests) == []
    assert app.deploy(A, B).comment == f"App {app.ns}/shop deployed as revision 1"
    with cluster.requests() as requests:
        assert app.deploy(B, A).is_unchanged
        preview = app.deploy(A, test=True)
    assert writes(requests) == []
    assert (preview.result, preview.changes) == (
        None,
        {app.key("b"): {"old": "present", "new": "absent"}},
    )
    assert app.deploy(A).changes == {"deleted": {app.key("b"): "deleted"}}
    assert app.names() == {"a"}

    assert app.remove(test=True).changes.keys() == {app.key("a")}
    assert app.remove().changes == {"deleted": {app.key("a"): "deleted"}}
    assert app.names("configmaps,secrets,leases") == set()
    assert app.remove().is_unchanged


def test_record_is_an_applyset_that_kubectl_would_name_alike(app, monkeypatch):
    monkeypatch.setenv("KUBECTL_APPLYSET", "true")
    as_set = ("apply", "--prune", "--applyset=salt-app.shop", "-f", "-")
    app.kubectl(*as_set, stdin=A)
    assert "is not an app's record" in app.refusal(A)
    assert "belongs to another ApplySet" in app.other("rival").refusal(A)
    app.kubectl("delete", "secret", "salt-app.shop")
    app.deploy(A, deployment(), configmap(app.ns, {"namespace": "default"}))
    metadata = app.get("secret", "salt-app.shop")["metadata"]
    assert metadata["annotations"] == {
        "applyset.kubernetes.io/tooling": "salt-k8s-bridge/v1",
        "applyset.kubernetes.io/contains-group-kinds": "ConfigMap,Deployment.apps",
        "applyset.kubernetes.io/additional-namespaces": "default",
    }
    web = app.get("deployment", "web")
    assert web["metadata"]["labels"] == {PART_OF: metadata["labels"]["applyset.kubernetes.io/id"]}
    assert web["spec"]["template"]["metadata"] == {"labels": {"app": "web"}}
    with pytest.raises(RuntimeError, match='managed by tooling "salt-k8s-bridge"'):
        app.kubectl(*as_set, stdin=A)
    app.remove()


def test_nothing_is_pruned_unless_all_else_succeeds(app):
    app.deploy(A, B)
    balancer = make("v1", "Service", "lb", spec={"type": "LoadBalancer", "ports": [{"port": 80}]})
    assert "Timeout waiting for Service" in app.refusal(A, hasty(balancer))
    assert "Nothing was applied" in app.refusal(A, configmap("Not_A_Name"))
    assert app.names() == {"a", "b"}
    assert app.deploy(A).changes["deleted"].keys() == {app.key("b"), app.key("lb", "v1/Service")}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("helm.sh/resource-policy", "keep"),
        ("cli-utils.sigs.k8s.io/on-remove", "keep"),
        ("client.lifecycle.config.k8s.io/deletion", "detach"),
        ("kapp.k14s.io/delete-strategy", "orphan"),
    ],
)
def test_kept_object_is_released(app, key, value):
    app.deploy(annotated(A, {key: value}), annotated(B, {key: value}))
    pruned = app.deploy(annotated(A, {key: value}))
    assert pruned.changes == {"released": {app.key("b"): "released"}}
    assert f"b stays: it has the annotation {key}" in pruned.comment
    labels = app.get("configmap", "b")["metadata"].get("labels", {})
    assert labels == ({"kapp.k14s.io/orphaned": ""} if value == "orphan" else {})
    app.remove()
    assert app.names("configmaps,secrets") == {"a", "b"}


def test_namesakes_and_what_a_controller_has_are_not_pruned(app):
    app.deploy(A, B, configmap("c"))
    app.kubectl("replace", "--force", "-f", "-", stdin=B)
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "a", "controller": True}
    owner["uid"] = app.get("configmap", "a")["metadata"]["uid"]
    app.patch("configmap", "c", metadata={"ownerReferences": [owner]})
    comment = app.deploy(A).comment
    assert "b stays: it is not this app's" in comment
    assert "c stays: it is controlled by ConfigMap a" in comment
    assert app.names() == {"a", "b", "c"}


def test_object_that_changes_its_api_version_is_not_pruned(app):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    spec = {"scaleTargetRef": target, "maxReplicas": 2}
    for version in ("v1", "v2"):
        scaler = make(f"autoscaling/{version}", "HorizontalPodAutoscaler", "web", spec=spec)
        assert "deleted" not in app.deploy(scaler, wait=False).changes
    assert app.remove().changes["deleted"].keys() == {
        app.key("web", "autoscaling/v2/HorizontalPodAutoscaler")
    }


def test_data_stays_until_prune_data(app, cluster):
    retaining = workload("StatefulSet", replicas=0)
    retaining["spec"]["persistentVolumeClaimRetentionPolicy"] = {"whenDeleted": "Delete"}
    app.deploy(A, claim("one"), claim("two"), retaining)
    app.deploy(A, claim("two"))
    assert app.call("app_history")[-1]["objects"] == 2
    with cluster.requests() as requests:
        held = app.deploy(A, claim("two"))
    assert (held.is_unchanged, writes(requests)) == (True, [])
    assert f"PersistentVolumeClaim {app.ns}/one stays: only prune_data: true" in held.comment
    assert f"StatefulSet {app.ns}/web stays" in held.comment
    assert len(app.deploy(A, claim("two"), prune_data=True).changes["deleted"]) == 2

    assert "two stays" in app.remove().comment
    assert app.minion.call("kubernetes.apps", app.ns) == []
    assert app.remove().is_unchanged
    assert app.names("pvc") == {"two"}
    assert app.remove(prune_data=True).changes["deleted"]
    assert app.names("pvc,secrets,leases") == set()


def test_own_namespace_is_made_first_and_deleted_last(minion, cluster, fresh):
    app = App(minion, cluster, fresh)
    assert "not found" in app.refusal(A)
    assert len(app.deploy(A, namespace(fresh), test=True).changes) == 2
    created = dict.fromkeys([app.key("a"), f"v1/Namespace/{fresh}"], "created")
    assert app.deploy(A, namespace(fresh)).changes == {"applied": created}
    assert "the app's record is in it" in app.deploy(A, prune_data=True).comment

    neighbour = app.other("neighbour")
    neighbour.deploy(B)
    assert f"Namespace {fresh} stays" in app.remove(prune_data=True).comment
    assert app.names() == {"b"}
    neighbour.remove()
    assert app.remove(prune_data=True).changes == {"deleted": {f"v1/Namespace/{fresh}": "deleted"}}
    assert cluster.get("namespace", fresh) is None


def test_namespace_or_crd_does_not_take_along_what_must_stay(app, cluster, fresh):
    kept = annotated(configmap("kept", {"namespace": fresh}), {"helm.sh/resource-policy": "keep"})
    app.deploy(A, namespace(fresh), namespace("default"), crd(fresh), kept)
    app.other("user").deploy(widget(fresh))
    comment = app.deploy(A, prune_data=True).comment
    assert f"Namespace {fresh} stays: ConfigMap {fresh}/kept would go with it" in comment
    assert f"stays: Widget {app.ns}/one would go with it" in comment
    assert "Namespace default stays: the cluster needs it" in comment
    assert PART_OF not in cluster.get("namespace", "default")["metadata"]["labels"]
    assert "kept would go with it" in app.deploy(A, prune_data=True).comment
    app.other("user").remove()
    assert len(app.deploy(A, prune_data=True).changes["deleted"]) == 1


def test_custom_resource_goes_while_its_operator_is_there(app, fresh):
    held = widget(fresh)
    held["metadata"]["finalizers"] = ["example.com/operator"]
    app.deploy(crd(fresh), held, deployment("operator"))
    stuck = app.minion.state("app_absent", name="shop", namespace=app.ns, timeout=3)
    assert "example.com/operator" in stuck.comment
    assert app.names("deployments") == {"operator"}
    app.patch(f"widgets.{fresh}.example.com", "one", metadata={"finalizers": None})
    assert len(app.remove(prune_data=True).changes["deleted"]) == 2


def test_offspring_that_asks_for_it_goes_with_the_app(app):
    database = workload("StatefulSet", "db")
    templates = [kapp(claim("gone"), owned_for_deletion=""), claim("kept")]
    database["spec"]["volumeClaimTemplates"] = templates
    app.deploy(A, database, wait=False)
    parent = app.get("configmap", "a")["metadata"]
    for child in (kapp(configmap("x"), owned_for_deletion=""), configmap("y")):
        child["metadata"]["labels"] = parent["labels"]
        app.kubectl("create", "-f", "-", stdin=child)
    wait_until(lambda: app.names("pvc") == {"gone-db-0", "kept-db-0"}, "the claims")
    assert "gone-db-0 stays: only prune_data" in app.remove().comment
    app.remove(prune_data=True)
    assert app.names("configmaps,pvc") == {"y", "kept-db-0"}


def test_empty_source_is_refused(app, minion):
    app.deploy(A)
    assert "allow_empty" in app.refusal(source=minion.write("nothing.yaml", "# nothing\n"))
    assert "not found" in app.refusal(source="salt://misspelt", allow_empty=True)
    (minion.files / "emptied").mkdir()
    app.refusal(source="salt://emptied")
    assert app.names() == {"a"}
    assert app.deploy(source="salt://emptied", allow_empty=True).changes["deleted"]
    assert app.remove().changes == {"old": "present", "new": "absent"}


def test_object_of_another_app_needs_take_over(app):
    app.deploy(A, B)
    rival = app.other("rival")
    assert f"belongs to the app {app.ns}/shop; set take_over" in rival.refusal(B)
    assert rival.deploy(B, take_over=True).changes["applied"]
    assert f"belongs to the app {app.ns}/rival" in app.refusal(A, B)
    assert app.deploy(A).is_unchanged
    app.remove()
    assert app.names() == {"b"}


def test_manifests_keep_off_an_app(app, minion):
    minion.present([configmap("a", old="1"), B], namespace=app.ns)
    app.deploy(configmap("a", old="1"), B)
    app.deploy(A, B)
    assert app.get("configmap", "a")["data"] == {"key": "value"}
    for state in (minion.present, minion.absent):
        assert "belongs to the app" in state(B, namespace=app.ns).comment
        assert "records of an app" in state(secret("salt-app.shop"), namespace=app.ns).comment
    assert minion.present(B, namespace=app.ns, take_over=True).result is True
    assert minion.present(B, namespace=app.ns).is_unchanged
    app.remove()
    assert app.names() == {"b"}


@pytest.mark.parametrize("name", ["salt-app.shop", "salt-app.other", "salt-app-set.shop.1.1"])
def test_source_cannot_overwrite_records(app, name):
    assert "kept for the records" in app.refusal(secret(name, record="x"), take_over=True)


def test_rights_to_one_namespace_are_enough(app, cluster):
    app.kubectl("create", "rolebinding", "it", "--clusterrole=admin", f"--user={app.ns}")
    own = {"kubeconfig": cluster.kubeconfig_for(app.ns)}
    app.deploy(A, B, deployment(), **own)
    app.deploy(A, **own)
    assert app.call("rollback_app", **own)["revision"] == 3
    assert app.call("show_app", **own)["ready"] is True
    assert len(app.remove(**own).changes["deleted"]) == 3


def test_preview_fails_without_the_right_to_the_lease(app, cluster):
    app.kubectl("create", "role", "it", "--verb=*", "--resource=configmaps,secrets")
    app.kubectl("create", "rolebinding", "it", "--role=it", f"--user={app.ns}")
    for test in (True, False):
        comment = app.refusal(A, test=test, kubeconfig=cluster.kubeconfig_for(app.ns))
        assert f"Lease {app.ns}/salt-app.shop: acquire" in comment
    assert app.names() == set()


def test_keep_counts_on_an_object_that_is_never_updated(app):
    app.deploy(kapp(A, update_strategy="skip"))
    app.deploy(kapp(A, update_strategy="skip", delete_strategy="orphan"))
    assert app.remove().changes == {"released": {app.key("a"): "released"}}


def test_app_absent_takes_no_filter_for_none(app):
    app.deploy(A)
    result = app.minion.state("app_absent", name="shop", namespace=app.ns, filter_kind="Job")
    assert (result.result, app.names()) == (False, {"a"})
    assert app.call("delete_app", filter_kind="Job")["remarks"] != []


def test_namespace_of_the_record_must_exist(minion, cluster, fresh):
    for test in (True, False):
        assert "must exist" in App(minion, cluster, "nowhere").refusal(namespace(fresh), test=test)
