"""Sets of objects: their order, the checks before the first write, and failures after it."""

import itertools

import pytest

from tests.harness import webhook
from tests.harness.processes import free_port, wait_until
from tests.objects import RBAC, configmap, crd, deployment, make, namespace, pod, widget, writes


@pytest.mark.parametrize("scope", ["Namespaced", "Cluster"])
def test_crd_namespace_and_their_objects_apply_in_one_run(minion, cluster, fresh, scope):
    manifests = [widget(fresh), configmap(), crd(fresh, scope), namespace(fresh)]
    where = f"{fresh}/" if scope == "Namespaced" else ""
    with cluster.requests() as requests:
        preview = minion.present(manifests, namespace=fresh, test=True)
    assert writes(requests) == []
    assert cluster.get("crd", f"widgets.{fresh}.example.com") is None
    assert preview.result is None
    assert f"Not yet validated: Widget {where}one, ConfigMap {fresh}/one" in preview.comment
    assert f"{fresh}.example.com/v1/Widget/{where}one" in preview.changes

    applied = minion.present(manifests, namespace=fresh)
    assert applied.result is True, applied.comment
    assert applied.changes["applied"] == dict.fromkeys(preview.changes, "created")
    assert minion.present(manifests, namespace=fresh).is_unchanged


def test_field_that_the_sets_own_crd_adds_is_accepted(minion, cluster, ns, fresh):
    minion.present([crd(fresh), widget(fresh)], namespace=ns)
    manifests = [widget(fresh, colour="red"), crd(fresh, colour={"type": "string"})]
    assert minion.present(manifests, namespace=ns, test=True).result is None
    assert minion.present(manifests, namespace=ns).result is True
    assert cluster.get(f"widgets.{fresh}.example.com", "one", ns)["spec"] == {"colour": "red"}


def test_crd_whose_names_clash_fails_at_once(minion, fresh):
    rival = crd(fresh)
    rival["metadata"]["name"] = f"rivals.{fresh}.example.com"
    rival["spec"]["names"]["plural"] = "rivals"
    minion.present(crd(fresh))
    result = minion.present(rival)
    assert result.result is False
    assert "names are not accepted" in result.comment
    assert list(result.changes["applied"].values()) == ["created"]


def test_pod_waits_for_its_account_and_class(minion, ns, fresh):
    manifests = [
        pod(serviceAccountName="app", priorityClassName=fresh, schedulerName="none"),
        make("v1", "ServiceAccount", "app"),
        make("scheduling.k8s.io/v1", "PriorityClass", fresh, value=1),
    ]
    assert minion.present(manifests[0], namespace=ns, test=True).result is False
    assert minion.present(manifests, namespace=ns, test=True).result is None
    assert len(minion.present(manifests, namespace=ns).changes["applied"]) == 3


def test_raised_quota_admits_what_the_old_one_forbade(minion, cluster, ns):
    def quota(count):
        return make("v1", "ResourceQuota", "q", spec={"hard": {"secrets": count}})

    minion.present(quota("0"), namespace=ns)
    wait_until(lambda: cluster.get("quota", "q", ns)["status"].get("used"), "the quota")
    secret = make("v1", "Secret", "one")
    assert "exceeded quota" in minion.present([secret, quota("0")], namespace=ns).comment
    assert minion.present([secret, quota("1")], namespace=ns).result is True


def test_later_state_previews_on_what_an_earlier_one_would_make(minion, fresh):
    base = minion.write("base.json", [namespace(fresh), crd(fresh)])
    app = minion.write("app.json", [configmap(), widget(fresh)])
    sls = f"""
        base:
          kubernetes.manifest_present: [source: "{base}"]
        app:
          kubernetes.manifest_present: [source: "{app}", namespace: {fresh}]
        astray:
          kubernetes.manifest_present: [source: "{app}", namespace: never-made]
    """
    results = minion.sls(sls, test=True)
    assert [results[name].result for name in ("base", "app", "astray")] == [None, None, False]
    assert 'namespaces "never-made" not found' in results["astray"].comment
    assert len(minion.sls(sls)["app"].changes["applied"]) == 2


@pytest.mark.parametrize("test", [True, False])
def test_all_errors_are_listed_before_anything_is_written(minion, cluster, ns, fresh, test):
    manifests = [
        namespace(fresh),
        configmap("good"),
        deployment("negative", replicas=-1),
        make("v1", "ConfigMap", "misspelt", date={}),
        make("v1", "Nope", "unserved"),
    ]
    with cluster.requests() as requests:
        result = minion.present(manifests, namespace=ns, test=test)
    assert (result.result, result.changes, writes(requests)) == (False, {}, [])
    negative, misspelt, unserved, verdict = result.comment.splitlines()
    assert negative.startswith(f"Deployment {ns}/negative (manifest item 3): ")
    assert "spec.replicas" in negative
    assert ".date: field not declared" in misspelt
    assert "no resource for apiVersion" in unserved
    assert verdict == "Nothing was applied."


def test_forbidden_object_stops_the_set_although_it_holds_rbac(minion, cluster, ns):
    cluster.kubectl("create", "rolebinding", "r", "-n", ns, "--clusterrole=admin", f"--user={ns}")
    role_ref = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}
    manifests = [make(RBAC, "RoleBinding", "new", roleRef=role_ref), make("v1", "LimitRange", "l")]
    result = minion.present(manifests, namespace=ns, kubeconfig=cluster.kubeconfig_for(ns))
    assert (result.result, result.changes) == (False, {})
    assert "forbidden" in result.comment
    assert cluster.get("rolebinding", "new", ns) is None


def test_invalid_object_in_a_new_namespace_leaves_only_the_namespace(minion, fresh):
    manifests = [namespace(fresh), configmap(), deployment(replicas=-1)]
    result = minion.present(manifests, namespace=fresh)
    assert result.result is False
    assert result.changes == {"applied": {f"v1/Namespace/{fresh}": "created"}}
    assert result.comment.splitlines()[1:] == [
        f"Already applied: Namespace {fresh}",
        f"Not applied: ConfigMap {fresh}/one, Deployment {fresh}/web",
    ]


def test_webhooks_denial_fails_a_preview(minion, cluster, ns):
    with webhook.installed(cluster, ns, lambda _: "not on a Friday"):
        result = minion.present(configmap(), namespace=ns, test=True)
    assert result.result is False
    assert "not on a Friday" in result.comment


def test_failed_write_reports_what_was_and_was_not_applied(minion, cluster, ns):
    def judge(request):
        return "too late" if request["name"] == "b" and not request["dryRun"] else None

    with webhook.installed(cluster, ns, judge):
        result = minion.present([configmap("a"), configmap("b"), deployment()], namespace=ns)
    assert result.result is False
    assert result.changes == {"applied": {f"v1/ConfigMap/{ns}/a": "created"}}
    assert f"Not applied: ConfigMap {ns}/b, Deployment {ns}/web" in result.comment
    assert cluster.get("deployment", "web", ns) is None


def test_webhook_configuration_is_applied_last(minion, cluster, ns):
    dead = webhook.configuration(cluster, ns, free_port())
    with cluster.requests() as requests:
        result = minion.present([dead, configmap(), deployment()], namespace=ns)
    assert result.result is True
    assert [uri.split("/")[-2] for _, uri in writes(requests)] == [
        "configmaps",
        "deployments",
        "validatingwebhookconfigurations",
    ]


def test_webhook_that_is_still_starting_is_retried(minion, cluster, ns):
    calls = {True: itertools.count(), False: itertools.count()}

    def judge(request):
        if next(calls[request["dryRun"]]) < 3:
            raise ConnectionError

    with webhook.installed(cluster, ns, judge):
        assert minion.present(configmap(), namespace=ns).result is True
    assert [next(count) for count in calls.values()] == [4, 4]


def test_set_can_loosen_the_webhook_that_denies_it(minion, cluster, ns):
    with webhook.installed(cluster, ns, lambda _: "never") as hook:
        hook["webhooks"][0]["rules"][0]["resources"] = ["secrets"]
        result = minion.present([configmap(), hook], namespace=ns)
    assert result.result is True, result.comment


def test_broken_api_service_harms_only_its_own_group(minion, cluster, ns, fresh):
    group = f"{fresh}.example.com"
    spec = {
        "group": group,
        "version": "v1",
        "groupPriorityMinimum": 1,
        "versionPriority": 1,
        "service": {"namespace": ns, "name": "missing"},
    }
    broken = make("apiregistration.k8s.io/v1", "APIService", f"v1.{group}", spec=spec)
    minion.present(broken)
    try:
        wait_until(lambda: group in cluster.kubectl("get", "--raw", "/apis"), "the group")
        assert minion.present([configmap(), deployment()], namespace=ns).result is True
        assert minion.absent(widget("never-defined"), namespace=ns).is_unchanged
        assert minion.absent(widget(fresh), namespace=ns, request_timeout=0.5).result is False
    finally:
        minion.absent(broken)


def test_huge_crd_applies_without_a_stored_copy(minion, cluster, fresh):
    huge = crd(fresh, size={"type": "integer", "description": "long " * 80_000})
    assert minion.present(huge).result is True
    assert "annotations" not in cluster.get("crd", huge["metadata"]["name"])["metadata"]
    assert minion.present(huge).is_unchanged
