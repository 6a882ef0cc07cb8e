"""What a typed state owns, adopts, removes and previews."""

import base64
import json

import pytest

from tests import objects
from tests.harness.node import IMAGE
from tests.objects import configmap, writes


@pytest.fixture
def settings(minion, ns):
    """Run a configmap_present under some ID, for the ConfigMap "settings"."""

    def run(state_id="one", test=False, **arguments):
        arguments = [{k: v} for k, v in ({"name": "settings", "namespace": ns} | arguments).items()]
        text = json.dumps({state_id: {"kubernetes.configmap_present": arguments}})
        return minion.sls(text, test=test)[state_id]

    return run


@pytest.fixture
def data(cluster, ns):
    return lambda: cluster.get("configmap", "settings", ns).get("data")


def add_key(cluster, ns, key):
    patch = json.dumps({"data": {key: "theirs"}})
    cluster.kubectl("patch", "configmap", "settings", "-n", ns, "-p", patch)


def test_dropped_key_goes_and_others_keys_stay(settings, data, cluster, ns):
    settings(data={"kept": "1", "dropped": "2"})
    add_key(cluster, ns, "foreign")
    dropped = settings(data={"kept": "1"})
    assert dropped.changes == {
        "old": {"data": {"dropped": "2"}},
        "new": {"data": {"dropped": "<_null_>"}},
    }
    assert data() == {"kept": "1", "foreign": "theirs"}


def test_clean_removes_undeclared_keys(settings, data, cluster, ns):
    settings(data={"kept": "1"}, clean=True)
    add_key(cluster, ns, "foreign")
    preview = settings(data={"kept": "1"}, clean=True, test=True)
    assert (preview.changes["old"], len(data())) == ({"data": {"foreign": "theirs"}}, 2)
    assert settings(data={"kept": "1"}, clean=True).changes == preview.changes
    assert data() == {"kept": "1"}
    assert settings(data={"kept": "1"}, clean=True).is_unchanged


def test_argument_that_is_left_out_leaves_its_part_alone(settings, data, cluster, ns):
    settings(data={"a": "1"}, metadata={"labels": {"x": "1"}})
    assert settings().is_unchanged
    assert settings(metadata={"labels": {"x": "2"}}, clean=True).result is True
    assert settings(data={"a": "2"}).changes["new"] == {"data": {"a": "2"}}
    assert cluster.get("configmap", "settings", ns)["metadata"]["labels"] == {"x": "2"}
    assert settings(data={}).result is True
    assert data() is None


def test_metadata_alone_updates_a_workload(minion, cluster, ns):
    spec = objects.deployment()["spec"]
    minion.state("deployment_present", namespace=ns, spec=spec)
    before = cluster.get("deployment", "it", ns)["spec"]
    labelled = minion.state("deployment_present", namespace=ns, metadata={"labels": {"a": "b"}})
    assert labelled.changes["new"] == {"metadata": {"labels": {"a": "b"}}}
    assert cluster.get("deployment", "it", ns)["spec"] == before


def test_two_states_share_an_object(settings, data):
    settings("one", data={"a": "1"})
    settings("two", data={"b": "2"})
    assert settings("one", data={"a": "1"}).is_unchanged
    assert data() == {"a": "1", "b": "2"}


@pytest.mark.parametrize("maker", ["old extension", "function", "renamed state"])
def test_adoption_takes_just_the_declared_fields(minion, cluster, ns, settings, data, maker):
    first = {"a": "1", "b": "2", "undeclared": "3"}
    if maker == "old extension":
        create = ("create", "-n", ns, "--field-manager=OpenAPI-Generator", "-f", "-")
        cluster.kubectl(*create, stdin=objects.configmap("settings", **first))
    elif maker == "function":
        minion.call("kubernetes.create_configmap", "settings", ns, first)
    else:
        settings("earlier", data=first)
    with cluster.requests() as requests:
        assert settings(data={"a": "1", "b": "2"}, test=True).is_unchanged
    assert writes(requests) == []
    assert settings(data={"a": "1", "b": "2"}).is_unchanged
    assert settings(data={"a": "1"}).changes["old"] == {"data": {"b": "2"}}
    assert data() == {"a": "1", "undeclared": "3"}


def test_adopted_workload_can_lose_a_probe_and_rename_its_container(minion, cluster, ns):
    probed = objects.deployment(livenessProbe={"tcpSocket": {"port": 80}})["spec"]
    minion.call("kubernetes.create_deployment", "it", ns, {}, probed)
    assert minion.state("deployment_present", namespace=ns, spec=probed).is_unchanged
    assert cluster.get("deployment", "it", ns)["metadata"]["generation"] == 1
    spec = objects.deployment()["spec"]
    assert minion.state("deployment_present", namespace=ns, spec=spec).result is True
    assert "livenessProbe" not in objects.container_of(cluster.get("deployment", "it", ns))
    spec["template"]["spec"]["containers"][0]["name"] = "renamed"
    assert minion.state("deployment_present", namespace=ns, spec=spec).result is True
    containers = cluster.get("deployment", "it", ns)["spec"]["template"]["spec"]["containers"]
    assert [container["name"] for container in containers] == ["renamed"]


def test_pod_says_what_cannot_change_in_place(minion, shop):
    spec = objects.pod()["spec"]
    same = minion.state("pod_present", True, name="x", namespace=shop, spec=spec)
    assert (same.is_unchanged, same.comment) == (True, "The pod already exists")
    spec["containers"][0]["command"] = ["true"]
    for test in (True, False):
        refused = minion.state("pod_present", test, name="x", namespace=shop, spec=spec)
        assert (refused.result, refused.changes) == (False, {})
        assert "cannot be changed in place" in refused.comment
        assert "ommand" in refused.comment


def test_highstate_previews_on_an_empty_cluster(minion, cluster, fresh):
    text = f"""
        {fresh}: kubernetes.namespace_present
        good:
          kubernetes.service_present:
            - namespace: {fresh}
            - spec: {{ports: [5432], clusterIP: None}}
        bad:
          kubernetes.service_present:
            - namespace: {fresh}
            - spec: {{ports: [99999]}}
        lost:
          kubernetes.configmap_present:
            - namespace: never-made
    """
    preview = minion.sls(text, test=True)
    assert [outcome.result for outcome in preview.values()] == [None, None, False, False]
    assert preview[fresh].changes == {"old": {}, "new": {"metadata": {"name": fresh}}}
    assert preview["good"].changes["new"]["metadata"]["namespace"] == fresh
    assert preview["good"].changes["new"]["spec"]["ports"][0]["port"] == 5432
    assert "65535" in preview["bad"].comment
    assert cluster.get("namespace", fresh) is None
    assert [outcome.result for outcome in minion.sls(text).values()] == [True, True, False, False]
    again = minion.sls(text)
    assert (again[fresh].comment, again["good"].changes) == ("The namespace already exists", {})


def test_secret_lists_keys_and_never_values(minion, cluster, ns):
    def present(test=False, **data):
        return minion.state("secret_present", test, namespace=ns, data=data)

    assert present(user="hunter-2!").changes == {"old": {}, "new": {"data": ["user"]}}
    for test in (True, False):
        updated = present(test, user="hunter-3!", more="hunter-4!")
        assert updated.changes == {
            "old": {"data": ["user"], "type": "Opaque"},
            "new": {"data": ["more", "user"], "type": "Opaque"},
        }
        assert "hunter" not in updated.comment
        assert base64.b64encode(b"hunter").decode() not in updated.comment


def test_source_arrives_whole_on_the_first_run(minion, cluster, ns):
    source = minion.write(
        "typed/secret.yaml",
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: other, labels: {tier: db}}
        type: kubernetes.io/basic-auth
        stringData: {username: "{{ user }}"}
        """,
    )
    arguments = {"source": source, "template": "jinja", "template_context": {"user": "Mike"}}
    assert minion.state("secret_present", namespace=ns, **arguments).result is True
    live = cluster.get("secret", "it", ns)
    assert (live["data"], live["type"]) == ({"username": "TWlrZQ=="}, "kubernetes.io/basic-auth")
    assert live["metadata"]["labels"] == {"tier": "db"}
    assert minion.state("secret_present", namespace=ns, **arguments).is_unchanged
    mixed = minion.state("secret_present", namespace=ns, data={"a": "b"}, **arguments)
    assert "'source' cannot be used in combination with" in mixed.comment
    assert "only a Role object" in minion.state("role_present", namespace=ns, **arguments).comment


def test_append_hash_repeats(minion, cluster, ns):
    arguments = {"namespace": ns, "data": {"key": "value"}, "append_hash": True}
    created = minion.state("configmap_present", **arguments)
    assert created.changes["new"]["metadata"]["name"] == "it-bc34bc332d"
    assert minion.state("configmap_present", **arguments).is_unchanged


def test_failed_job_fails_on_every_run_that_waits(minion, shop):
    pod = {"containers": [{"name": "main", "image": IMAGE, "command": ["false"]}]}
    arguments = {"namespace": shop, "spec": {"backoff_limit": 0, "template": {"spec": pod}}}
    for _ in range(2):
        failed = minion.state("job_present", wait_for_completion=True, **arguments)
        assert (failed.result, "BackoffLimitExceeded" in failed.comment) == (False, True)
    assert minion.state("job_absent", namespace=shop, wait=True).result is True


def test_wait_counts_only_the_new_pods(minion, cluster, ns, needs_node):
    def present(timeout, **changes):
        spec = objects.deployment(**changes)["spec"]
        return minion.state(
            "deployment_present", namespace=ns, spec=spec, wait=True, timeout=timeout
        )

    assert present(60, replicas=0).result is True
    assert present(60, replicas=1).result is True
    assert cluster.get("deployment", "it", ns)["status"]["readyReplicas"] == 1
    broken = present(2, replicas=1, image="localhost/missing:1", imagePullPolicy="Never")
    assert (broken.result, "Timeout waiting" in broken.comment) == (False, True)
    assert broken.changes["new"]["spec"]
    assert minion.state("deployment_absent", namespace=ns).result is True
    cluster.kubectl("wait", "--for=delete", "pods", "--all", "-n", ns)


def test_adopted_selector_keeps_its_undeclared_keys(minion, cluster, ns):
    def spec(**selector):
        made = objects.deployment("it")["spec"]
        made["template"]["spec"]["nodeSelector"] = selector
        return made

    def present(**selector):
        return minion.state("deployment_present", namespace=ns, spec=spec(**selector))

    create = ("create", "-n", ns, "--field-manager=OpenAPI-Generator", "-f", "-")
    cluster.kubectl(*create, stdin=objects.deployment("it") | {"spec": spec(disk="ssd", zone="a")})
    for _ in range(2):
        adopted = present(disk="ssd")
        (warning,) = adopted.warnings
        assert (adopted.is_unchanged, "nodeSelector" in warning) == (True, True)
    assert cluster.get("deployment", "it", ns)["metadata"]["generation"] == 1
    # A key that comes later is drift.
    patch = json.dumps({"spec": {"template": {"spec": {"nodeSelector": {"gpu": "yes"}}}}})
    cluster.kubectl("patch", "deployment", "it", "-n", ns, "-p", patch)
    restored = present(disk="ssd")
    assert (restored.result, restored.warnings) == (True, [])
    pod = cluster.get("deployment", "it", ns)["spec"]["template"]["spec"]
    assert pod["nodeSelector"] == {"disk": "ssd"}


@pytest.mark.parametrize("state", ["deployment_present", "manifest_present"])
def test_service_account_can_be_changed_and_dropped(minion, cluster, ns, state):
    def account_after(**fields):
        deployment = objects.deployment("it")
        deployment["spec"]["template"]["spec"] |= fields
        given = {"manifest": deployment} if "manifest" in state else {"spec": deployment["spec"]}
        assert minion.state(state, namespace=ns, **given).changes
        pod = cluster.get("deployment", "it", ns)["spec"]["template"]["spec"]
        return pod.get("serviceAccountName")

    assert account_after(serviceAccountName="admin") == "admin"
    assert account_after() is None
    assert account_after(serviceAccount="one") == "one"
    assert account_after(serviceAccount="two") == "two"
    assert account_after(serviceAccountName="") is None


def test_label_given_as_none_goes_whoever_set_it(settings, cluster, ns):
    settings(data={"a": "1"})
    cluster.kubectl("label", "configmap", "settings", "-n", ns, "app.kubernetes.io/old=1")
    arguments = {"data": {"a": "1"}, "metadata": {"labels": {"app.kubernetes.io/old": None}}}
    preview = settings(test=True, **arguments)
    assert preview.changes["old"] == {"metadata": {"labels": {"app.kubernetes.io/old": "1"}}}
    assert settings(**arguments).changes == preview.changes
    assert "labels" not in cluster.get("configmap", "settings", ns)["metadata"]
    assert settings(**arguments).is_unchanged


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"metadata": {"namespace": "shop"}}, "does not match the 'namespace' argument"),
        ({"ns": "shop"}, "did you mean 'namespace'?"),
        ({"kube_context": "other"}, "did you mean 'context'?"),
        ({"context": ""}, "'context' is empty"),
        ({"cluster": ""}, "Unknown kubernetes cluster alias ''"),
    ],
)
def test_doubt_about_the_place_writes_nothing(minion, cluster, fresh, arguments, reason):
    refused = minion.state("service_account_present", name=fresh, **arguments)
    assert (refused.result, reason in refused.comment) == (False, True)
    assert cluster.get("serviceaccount", fresh, "default") is None


def test_string_data_beats_that_of_a_source(minion, ns):
    source = minion.write("login.yaml", {"stringData": {"user": "shop", "password": "of-the-file"}})
    for password in ("first-password", "second-password"):
        arguments = {"source": source, "string_data": {"password": password}, "namespace": ns}
        assert minion.state("secret_present", name="login", **arguments).changes
        stored = minion.call("kubernetes.show_secret", "login", ns, decode=True)
        assert stored["data"] == {"user": "shop", "password": password}


def test_object_of_an_app_is_warned_of(minion, app, ns):
    app.deploy(configmap())
    for function in ("configmap_present", "configmap_absent"):
        (warning,) = minion.state(function, name="one", namespace=ns, test=True).warnings
        assert f"belongs to the app {ns}/shop" in warning
