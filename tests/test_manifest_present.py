"""What manifest_present and kubernetes.apply report, and when they write."""

import pytest
from salt.exceptions import CommandExecutionError

from tests.objects import configmap, deployment, make, namespace, writes


def test_preview_then_apply_then_no_change(minion, cluster, ns):
    key = f"v1/ConfigMap/{ns}/one"
    preview = minion.present(configmap(), namespace=ns, test=True)
    assert (preview.result, preview.changes) == (None, {key: {"old": None, "new": "would create"}})
    assert cluster.get("configmap", "one", ns) is None

    applied = minion.present(configmap(), namespace=ns)
    assert (applied.result, applied.changes) == (True, {"applied": {key: "created"}})
    assert cluster.get("configmap", "one", ns)["data"] == {"key": "value"}

    for test in (True, False):
        with cluster.requests() as requests:
            again = minion.present(configmap(), namespace=ns, test=test)
        assert again.is_unchanged
        assert again.comment == "Manifests already match desired state"
        assert [verb for verb, _ in requests] == ["get", "get"]  # the kinds of v1, and the object


def test_changed_image_is_one_line(minion, ns):
    minion.present(deployment(image="shop:1"), namespace=ns)
    line = '~ spec.template.spec.containers[name="main"].image: shop:1 -> shop:2'
    key = f"apps/v1/Deployment/{ns}/web"
    preview = minion.present(deployment(image="shop:2"), namespace=ns, test=True)
    assert preview.changes == {key: {"old": "present", "new": "would update", "diff": line}}
    applied = minion.present(deployment(image="shop:2"), namespace=ns)
    assert applied.changes == {"applied": {key: f"updated\n{line}"}}


def test_deleted_object_and_removed_key_are_drift(minion, cluster, ns):
    manifests = [configmap("a"), configmap("b", x="1", y="2")]
    minion.present(manifests, namespace=ns)
    cluster.kubectl("delete", "configmap", "a", "-n", ns)
    cluster.kubectl("patch", "configmap", "b", "-n", ns, "-p", '{"data": {"y": null}}')
    assert minion.present(manifests, namespace=ns).changes["applied"] == {
        f"v1/ConfigMap/{ns}/a": "created",
        f"v1/ConfigMap/{ns}/b": 'updated\n+ data.y: "2"',
    }


def test_reordered_list_is_a_change(minion, ns):
    env = [{"name": "A", "value": "a"}, {"name": "B", "value": "$(A)"}]
    minion.present(deployment(env=env), namespace=ns)
    result = minion.present(deployment(env=env[::-1]), namespace=ns)
    assert 'env (order): ["A","B"] -> ["B","A"]' in result.changes["applied"].popitem()[1]


def test_many_unchanged_objects_cost_one_list(minion, cluster, ns):
    manifests = [configmap(f"c{n}") for n in range(60)]
    assert len(minion.present(manifests, namespace=ns).changes["applied"]) == 60
    with cluster.requests() as requests:
        assert minion.present(manifests, namespace=ns).is_unchanged
    assert [verb for verb, _ in requests] == ["get", "list"]


def test_objects_beyond_the_listed_page_are_still_found(minion, ns):
    ours = [configmap(f"z{n}") for n in range(5)]
    minion.present([configmap(f"a{n}") for n in range(80)] + ours, namespace=ns)
    assert minion.present(ours, namespace=ns).is_unchanged


def test_rights_without_list_are_enough(minion, cluster, ns):
    cluster.kubectl("create", "role", "r", "-n", ns, "--verb=get,create,patch", "--resource=cm")
    cluster.kubectl("create", "rolebinding", "r", "-n", ns, "--role=r", f"--user={ns}")
    arguments = {"namespace": ns, "kubeconfig": cluster.kubeconfig_for(ns)}
    manifests = [configmap(f"c{n}") for n in range(6)]
    assert len(minion.present(manifests, **arguments).changes["applied"]) == 6
    assert minion.present(manifests, **arguments).is_unchanged


def test_apply_returns_one_object_or_a_list_in_document_order(minion, ns, fresh):
    one = minion.call("kubernetes.apply", [configmap()], namespace=ns)
    assert (one["metadata"]["namespace"], one["data"]) == (ns, {"key": "value"})
    assert one["metadata"]["managedFields"][0]["manager"] == "salt"
    several = minion.call("kubernetes.apply", [configmap(), namespace(fresh)], namespace=ns)
    assert [each["kind"] for each in several] == ["ConfigMap", "Namespace"]
    assert several[0] == one
    assert "namespace" not in several[1]["metadata"]


def test_documents_namespace_beats_the_argument(minion, ns):
    manifest = configmap(metadata={"namespace": ns})
    applied = minion.call("kubernetes.apply", manifest, namespace="default")
    assert applied["metadata"]["namespace"] == ns


@pytest.mark.parametrize(
    ("manifest", "fragment"),
    [
        (configmap(), "requires 'metadata.namespace'"),
        (make("v1", "Nope", "one"), "no resource for apiVersion='v1', kind='Nope'"),
        (make("policy/v1beta1", "PodDisruptionBudget", "one"), "serves it as policy/v1"),
        (make("../version", "Nope", "one"), "malformed"),
        ({"kind": "Pod", "metadata": {"name": "one"}}, "apiVersion"),
        ({"apiVersion": "v1", "metadata": {"name": "one"}}, "kind"),
        ({"apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "a-"}}, "generateName"),
        (namespace("a/../b"), "may not contain '/'"),
    ],
)
def test_object_that_cannot_be_addressed_is_refused(minion, manifest, fragment):
    with pytest.raises(CommandExecutionError, match=fragment):
        minion.call("kubernetes.apply", manifest)


def test_repeat_is_an_error_only_if_it_differs(minion, ns):
    text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: one}\ndata: {key: %s}\n---\n"
    same = minion.write("same.yaml", text % "a" + text % "a")
    assert minion.present(source=same, namespace=ns).result is True
    differing = minion.write("differing.yaml", text % "a" + text % "b")
    result = minion.present(source=differing, namespace=ns)
    assert result.result is False
    assert "salt://differing.yaml, line 1" in result.comment
    assert "salt://differing.yaml, line 6" in result.comment


def test_exported_object_applies_as_unchanged(minion, cluster, ns):
    minion.present(deployment(), namespace=ns)
    exported = cluster.kubectl("get", "deployments", "-n", ns, "-o", "yaml")
    assert minion.present(exported).is_unchanged


def test_object_that_is_being_deleted_is_not_reported_as_present(minion, cluster, ns):
    held = configmap(metadata={"finalizers": ["example.com/hold"]})
    minion.present(held, namespace=ns)
    cluster.kubectl("delete", "configmap", "one", "-n", ns, "--wait=false")
    result = minion.present(held, namespace=ns)
    assert result.result is False
    assert "being deleted" in result.comment


def test_control_characters_arrive_unharmed(minion, cluster, ns):
    text = "\x00 \x1b \x7f \x85 \x9f \u2028 \ufeff \uffff \U0001f600"
    assert minion.present(configmap(key=text), namespace=ns).result is True
    assert cluster.get("configmap", "one", ns)["data"] == {"key": text}


def test_servers_warning_reaches_the_result(minion, ns):
    twice = [{"name": "a", "containerPort": 80}, {"name": "b", "containerPort": 81}]
    manifest = deployment(ports=twice, resources={"limits": {"memory": "100m"}})
    (warning,) = minion.present(manifest, namespace=ns).warnings
    assert warning.startswith(f"Deployment {ns}/web: ")
    assert "fractional byte value" in warning


def test_two_states_that_disagree_about_an_object_are_warned(minion, ns):
    results = minion.sls(f"""
        {{% for value in 'ab' %}}
        {{{{ value }}}}:
          kubernetes.manifest_present:
            - namespace: {ns}
            - manifest: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: one}},
                          data: {{key: {{{{ value }}}} }} }}
        {{% endfor %}}
    """)
    assert results["a"].warnings == []
    assert "also applied, differently, by the state 'a'" in results["b"].warnings[0]


@pytest.mark.parametrize("argument", ["dry_run", "test"])
def test_functions_that_write_honour_a_preview(minion, cluster, ns, argument):
    minion.call("kubernetes.apply", configmap(), namespace=ns)
    preview = {"namespace": ns, argument: True}
    with cluster.requests() as requests:
        assert (
            minion.call("kubernetes.apply", configmap(key="new"), **preview)["data"]["key"] == "new"
        )
        assert minion.call("kubernetes.delete_manifest", configmap(), **preview) is not None
    assert writes(requests) == []
    assert cluster.get("configmap", "one", ns)["data"] == {"key": "value"}


def test_prereq_previews_before_it_applies(minion, ns):
    source = minion.write("prereq.json", configmap())
    sls = f"""
        before:
          test.succeed_with_changes:
            - prereq: [kubernetes: config]
        config:
          kubernetes.manifest_present: [source: "{source}", namespace: {ns}]
    """
    first, second = minion.sls(sls), minion.sls(sls)
    assert first["before"].changes
    assert first["config"].changes == {"applied": {f"v1/ConfigMap/{ns}/one": "created"}}
    assert second["before"].is_unchanged
