"""What neither an app nor a release takes or deletes."""

import json
import threading

import pytest

from tests.apps import PART_OF, claim
from tests.charts import write_chart
from tests.deployers import AppDeployer, ReleaseDeployer
from tests.harness.faults import forward
from tests.harness.minion import Minion
from tests.harness.processes import wait_until
from tests.objects import (
    annotated,
    configmap,
    crd,
    job,
    namespace,
    pod,
    secret,
    unready,
    workload,
    writes,
)

A, B = configmap("a"), configmap("b")
USES_B = {"envFrom": [{"configMapRef": {"name": "b"}}]}
ARGO = "argocd.argoproj.io/sync-options"
FLUX = "kustomize.toolkit.fluxcd.io/prune"


@pytest.mark.parametrize("then", ["rollback_on_failure", "revert", "remove"])
def test_what_a_failed_deploy_has_adopted_is_released(deployer, then):
    deployer.deploy(A)
    for each in (claim(), secret("theirs", key="value")):
        deployer.kubectl("create", "-f-", stdin=each)
    options = {"take_over": True, "prune_data": True}
    options["rollback_on_failure"] = then == "rollback_on_failure"
    deployer.refusal(A, claim(), secret("theirs", key="value"), unready(), **options)
    if then != "rollback_on_failure":
        undo = deployer.remove if then == "remove" else lambda **given: deployer.deploy(A, **given)
        assert len(undo(prune_data=True).changes["released"]) == 2
    deployer.remove(prune_data=True)
    assert deployer.names("pvc,secrets,services,configmaps") == {"data", "theirs"}
    assert deployer.minion.absent(secret("theirs"), namespace=deployer.ns).changes


def test_what_a_good_deploy_has_adopted_is_pruned(deployer):
    deployer.kubectl("create", "-f-", stdin=B)
    deployer.refusal(A, B, unready(), take_over=True)
    deployer.deploy(A, B)
    assert deployer.deploy(A).changes["deleted"].keys() == {deployer.key("b")}
    deployer.remove()
    assert deployer.names("configmaps,secrets") == set()


def test_data_stays_until_prune_data(deployer, cluster, fresh):
    leaving = (claim("one"), namespace(fresh), crd(fresh))
    deployer.deploy(A, claim("two"), *leaving)
    for test in (True, False):
        assert deployer.deploy(A, claim("two"), test=test).comment.count("only prune_data") == 3
    with cluster.requests() as requests:
        again = deployer.deploy(A, claim("two"))
    assert (again.is_unchanged, writes(requests)) == (True, [])
    assert again.comment.count("only prune_data") == 3

    assert deployer.remove().comment.count("only prune_data") == 4
    assert deployer.remove().is_unchanged
    assert deployer.names("pvc") == {"one", "two"}
    deployer.deploy(A, claim("two"))
    assert len(deployer.deploy(A, claim("two"), prune_data=True, test=True).changes) == 3
    assert len(deployer.deploy(A, claim("two"), prune_data=True).changes["deleted"]) == 3
    deployer.remove()
    assert deployer.remove(prune_data=True).changes["deleted"]
    assert deployer.names("pvc,secrets,leases") == set()


def test_data_outlasts_a_deploy_that_fails(deployer):
    deployer.deploy(A, claim())
    uid = deployer.get("pvc", "data")["metadata"]["uid"]
    deployer.refusal(A, unready(), prune_data=True, rollback_on_failure=True)
    after = deployer.get("pvc", "data")["metadata"]
    assert (after["uid"], after.get("deletionTimestamp")) == (uid, None)


def test_marks_of_argo_cd_and_flux_keep_an_object(deployer):
    options = ("Prune=false", "Replace=true, Delete=false", "Prune=confirm", "Delete=confirm")
    kept = [annotated(configmap(f"argo{n}"), {ARGO: each}) for n, each in enumerate(options)]
    kept += [configmap(each, {each: {FLUX: "disabled"}}) for each in ("labels", "annotations")]
    deployer.deploy(A, annotated(B, {ARGO: "Prune=true"}), *kept)
    assert deployer.deploy(A, *kept[::2]).changes["deleted"].keys() == {deployer.key("b")}
    deployer.remove()
    assert deployer.names() == {each["metadata"]["name"] for each in kept}


def tracked_by(tool, ns):
    return {
        "the release": {
            "annotations": {"meta.helm.sh/release-name": "x", "meta.helm.sh/release-namespace": ns}
        },
        "Argo CD": {"annotations": {"argocd.argoproj.io/tracking-id": f"x:/ConfigMap:{ns}/b"}},
        "Flux": {"labels": {"kustomize.toolkit.fluxcd.io/name": "x"}},
    }[tool]


@pytest.mark.parametrize("tool", ["the release", "Argo CD", "Flux"])
def test_object_of_another_tool_needs_take_over(deployer, minion, tool):
    here = {"namespace": deployer.ns}
    deployer.kubectl("create", "-f-", stdin=configmap("b", tracked_by(tool, deployer.ns)))
    for comment in (
        deployer.refusal(A, B),
        minion.present(B, **here).comment,
        minion.absent(B, **here).comment,
    ):
        assert f"it belongs to {tool}" in comment
    typed = minion.state("configmap_present", name="b", **here)
    assert (typed.result, f"belongs to {tool}" in typed.warnings[0]) == (True, True)

    deployer.deploy(A, B, take_over=True)
    assert deployer.deploy(A, B).is_unchanged
    assert deployer.deploy(A).changes["deleted"].keys() == {deployer.key("b")}


def test_object_that_another_tool_has_begun_to_track_is_not_pruned(deployer):
    deployer.deploy(A, B)
    deployer.kubectl("label", "configmap", "b", "kustomize.toolkit.fluxcd.io/name=x")
    assert "b stays: it belongs to Flux" in deployer.deploy(A).comment
    assert deployer.names() == {"a", "b"}


def test_apps_and_releases_keep_off_each_other(minion, cluster, ns):
    app, release = AppDeployer(minion, cluster, ns), ReleaseDeployer(minion, cluster, ns)
    release.deploy(A, B)
    assert f"belongs to the release {ns}/shop" in app.refusal(B)
    app.deploy(B, take_over=True)
    assert f"belongs to the app {ns}/shop" in release.refusal(A, B)
    release.remove()
    assert app.names() == {"b"}


def test_release_that_flux_has_made_needs_take_over(minion, cluster, ns):
    release = ReleaseDeployer(minion, cluster, ns)
    release.deploy(A, B)
    release.kubectl("label", "configmaps", "a", "b", "helm.toolkit.fluxcd.io/name=shop")
    assert "belongs to Flux's HelmRelease shop" in release.refusal(A, B)
    release.deploy(A, take_over=True)
    assert release.deploy(A).is_unchanged
    release.remove()
    assert release.names() == {"b"}


def test_instance_label_alone_makes_no_owner(app):
    app.kubectl(
        "create", "-f-", stdin=configmap("b", {"labels": {"app.kubernetes.io/instance": "x"}})
    )
    assert app.deploy(B).result is True


def test_of_two_that_create_one_object_at_once_one_fails(deployer, proxy, tmp_path):
    other = Minion(tmp_path, **{"kubernetes.kubeconfig": deployer.cluster.kubeconfig})
    chart = write_chart(other, "chart", settings=B)
    function = "app_present" if deployer.noun == "app" else "helm_release_present"
    rival = (function, "name=rival", f"namespace={deployer.ns}")
    rival += (f"{'source' if deployer.noun == 'app' else 'chart'}={chart}",)
    first = threading.Lock()

    def let_the_rival_in(exchange):
        assert other.salt_call("state.single", f"kubernetes.{rival[0]}", *rival[1:]).returncode == 0
        forward(exchange)

    def at_creation(request):
        is_due = request.is_write and request.path.endswith("/b") and first.acquire(blocking=False)
        return let_the_rival_in if is_due else None

    with proxy.following(at_creation):
        comment = deployer.refusal(B, host=proxy.url)
    assert f"it belongs to the {deployer.noun} {deployer.ns}/rival" in comment
    deployer.remove()
    assert deployer.names() == {"b"}


@pytest.mark.usefixtures("needs_node")
def test_configuration_stays_while_a_pod_uses_it(deployer, cluster):
    deployer.deploy(A, B)
    running = job("sleep 600")
    running["spec"]["template"]["spec"]["containers"][0] |= USES_B
    deployer.kubectl("create", "-f-", stdin=running)
    wait_until(lambda: deployer.names("pods"), "the Job's Pod")
    for test in (True, False, False):
        assert "b stays: Pod " in deployer.deploy(A, test=test).comment
    assert deployer.names() == {"a", "b"}
    deployer.kubectl("delete", "job", "once", "--cascade=foreground")
    assert deployer.deploy(A).changes == {"deleted": {deployer.key("b"): "deleted"}}
    assert deployer.deploy(A).is_unchanged


def test_secret_stays_while_a_pod_pulls_its_image_with_it(deployer, cluster):
    deployer.deploy(A, secret("registry"))
    waiting = pod()
    waiting["spec"] |= {"imagePullSecrets": [{"name": "registry"}], "nodeSelector": {"no": "node"}}
    cluster.wait_for_account(deployer.ns)
    deployer.kubectl("create", "-f-", stdin=waiting)
    assert "registry stays: Pod " in deployer.deploy(A).comment
    assert deployer.get("secret", "registry")
    deployer.kubectl("delete", "pod", "one")
    deployer.deploy(A)
    assert deployer.get("secret", "registry") is None


@pytest.mark.usefixtures("needs_node")
@pytest.mark.parametrize("rest", [[], [workload("Deployment")]], ids=["pruned", "rolled"])
def test_configuration_goes_in_the_run_that_ends_its_pods(deployer, rest):
    deployer.deploy(A, B, workload("Deployment", **USES_B))
    assert deployer.key("b") in deployer.deploy(A, *rest, test=True).changes
    result = deployer.deploy(A, *rest)
    assert deployer.key("b") in result.changes["deleted"]
    assert "stays" not in result.comment


def test_app_that_was_restored_from_a_backup_is_deleted(app):
    def restore(name, *flags):
        saved = json.loads(app.kubectl("get", "configmap", name, "-ojson", *flags))
        del saved["metadata"]["resourceVersion"]
        app.kubectl("delete", "configmap", name)
        app.kubectl("create", "-f-", stdin=saved)
        if managers := saved["metadata"].get("managedFields"):  # as Velero puts them back
            app.patch("configmap", name, metadata={"managedFields": managers})

    app.deploy(A, B)
    restore("a", "--show-managed-fields")
    restore("b")
    refused = app.minion.state("app_absent", name="shop", namespace=app.ns)
    assert (refused.result, app.names()) == (False, {"a", "b"})
    assert f"ConfigMap {app.ns}/b has the app's label, but another UID" in refused.comment
    app.kubectl("label", "configmap", "b", f"{PART_OF}-")
    assert app.remove().changes == {"deleted": {app.key("a"): "deleted"}}
    assert app.names("configmaps,secrets") == {"b"}


def test_masterless_minion_does_not_prune_by_a_cached_list_of_files(deployer, tmp_path):
    settings = {"kubernetes.kubeconfig": deployer.cluster.kubeconfig}
    deployer.minion = Minion(tmp_path, fileserver_list_cache_time=600, **settings)
    source = write_chart(deployer.minion, "chart", settings=A, first=B)
    deployer.deploy(source=source)
    uid = deployer.get("configmap", "b")["metadata"]["uid"]
    write_chart(deployer.minion, "chart", settings=A, first="# moved", second=B)
    assert "deleted" not in deployer.deploy(source=source).changes
    assert deployer.get("configmap", "b")["metadata"]["uid"] == uid


def test_larger_claim_template_is_no_reason_to_replace(deployer):
    def database(size):
        made, template = workload("StatefulSet", replicas=0), claim()
        template["spec"]["resources"]["requests"]["storage"] = size
        made["spec"]["volumeClaimTemplates"] = [template]
        return made

    deployer.deploy(database("1Gi"))
    uid = deployer.get("sts", "web")["metadata"]["uid"]
    for test in (True, False):
        assert "grow no claim" in deployer.refusal(database("2Gi"), replace=True, test=test)
    assert deployer.get("sts", "web")["metadata"]["uid"] == uid
