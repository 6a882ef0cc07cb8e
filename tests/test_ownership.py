"""Conflicts, adoption, and the fields that a state leaves alone."""

import json

import pytest

from tests.objects import configmap, container_of, deployment, writes


def managers(live):
    return {entry["manager"] for entry in live["metadata"].get("managedFields", [])}


@pytest.fixture
def scaled(minion, cluster, ns):
    """A Deployment that Salt made and someone else has scaled."""
    manifest = deployment(replicas=0)
    manifest["spec"]["paused"] = True  # so that it starts no Pod
    minion.present(manifest, namespace=ns)
    cluster.kubectl("scale", "deployment", "web", "-n", ns, "--replicas=3")
    return manifest


@pytest.mark.parametrize("test", [True, False])
def test_conflict_names_field_owner_and_remedies(minion, ns, scaled, test):
    result = minion.present(scaled, namespace=ns, test=test)
    assert result.result is False
    assert '.spec.replicas is owned by "kubectl"' in result.comment
    assert "force_conflicts" in result.comment
    assert "ignore_fields" in result.comment


def test_force_conflicts_takes_the_field(minion, ns, scaled):
    result = minion.present(scaled, namespace=ns, force_conflicts=True)
    assert list(result.changes["applied"].values()) == ["updated\n~ spec.replicas: 3 -> 0"]


def test_patch_force_forces_only_its_object(minion, cluster, ns):
    forced = configmap("forced", {"annotations": {"pulumi.com/patchForce": "true"}})
    minion.present([forced, configmap("plain")], namespace=ns)
    cluster.kubectl("patch", "cm", "forced", "plain", "-n", ns, "-p", '{"data": {"key": "edit"}}')
    both = minion.present([forced, configmap("plain")], namespace=ns)
    assert both.comment.startswith(f"ConfigMap {ns}/plain")
    assert "forced" not in both.comment
    assert minion.present(forced, namespace=ns).changes


@pytest.mark.parametrize("path", ["spec.replicas", ".spec.replicas", "/spec/replicas"])
def test_ignored_field_stays_with_its_owner(minion, ns, scaled, path):
    assert minion.present(scaled, namespace=ns, ignore_fields=[path, "no.such.path"]).is_unchanged


def test_ignoring_a_field_that_salt_owns_does_not_delete_it(minion, cluster, ns):
    minion.present(deployment(image="shop:1"), namespace=ns)
    ignored = ["spec.replicas", 'spec.template.spec.containers[name="main"].image']
    newer = deployment(replicas=5, image="shop:2")
    assert minion.present(newer, namespace=ns, ignore_fields=ignored).is_unchanged
    assert cluster.get("deployment", "web", ns)["spec"]["replicas"] == 0


def test_ignored_labels_and_annotations_are_not_applied(minion, cluster, ns):
    pairs = {"example.com/skip": "1", "keep": "1"}
    skip = {"ignore_labels": ["example.com/skip"], "ignore_annotations": "example.com/skip"}
    minion.present(
        configmap(metadata={"labels": pairs, "annotations": pairs}), namespace=ns, **skip
    )
    metadata = cluster.get("configmap", "one", ns)["metadata"]
    assert metadata["labels"] == metadata["annotations"] == {"keep": "1"}


def test_kubectl_applys_object_is_adopted_without_conflict_or_loss(minion, cluster, ns):
    cluster.kubectl("apply", "-n", ns, "-f-", stdin=configmap(same="1", changed="1", theirs="1"))
    ours = configmap(same="1", changed="2")
    with cluster.requests() as requests:
        preview = minion.present(ours, namespace=ns, test=True)
    assert writes(requests) == []
    assert preview.changes.popitem()[1]["diff"] == '~ data.changed: "1" -> "2"'

    assert minion.present(ours, namespace=ns).result is True
    assert minion.present(configmap(changed="2"), namespace=ns).changes
    assert cluster.get("configmap", "one", ns)["data"] == {"changed": "2", "theirs": "1"}


def test_adoption_is_no_change_and_later_drops_whole_structures(minion, cluster, ns):
    probed = deployment(livenessProbe={"httpGet": {"port": 80}}, ports=[{"containerPort": 80}])
    cluster.kubectl("apply", "-n", ns, "-f-", stdin=probed)
    assert minion.present(probed, namespace=ns).is_unchanged
    assert cluster.get("deployment", "web", ns)["metadata"]["generation"] == 1
    with cluster.requests() as requests:
        assert minion.present(probed, namespace=ns).is_unchanged
    assert writes(requests) == []

    dropped = minion.present(deployment(), namespace=ns)
    assert (dropped.result, dropped.warnings) == (True, [])
    assert not {"livenessProbe", "ports"} & set(container_of(cluster.get("deployment", "web", ns)))


def test_object_without_managed_fields_is_adopted(minion, cluster, ns):
    cluster.kubectl("create", "-n", ns, "-f-", stdin=configmap(a="1", b="1"))
    reset = json.dumps({"metadata": {"managedFields": [{}]}})
    cluster.kubectl("patch", "configmap", "one", "-n", ns, "--type=merge", "-p", reset)
    assert minion.present(configmap(a="2", b="1"), namespace=ns).result is True
    assert managers(cluster.get("configmap", "one", ns)) == {"salt"}


@pytest.mark.parametrize(
    ("manager", "result"),
    [("OpenAPI-Generator", True), ("salt-update", True), ("kubectl-client-side-apply", False)],
)
def test_after_adoption_only_salts_own_commands_are_overruled(minion, cluster, ns, manager, result):
    # An edit of all that Salt owns would erase the only sign that it has been here.
    manifest = configmap(key="value", untouched="1")
    minion.present(manifest, namespace=ns)
    edit = ("-p", '{"data": {"key": "edit"}}', f"--field-manager={manager}")
    cluster.kubectl("patch", "configmap", "one", "-n", ns, *edit)
    assert minion.present(manifest, namespace=ns).result is result
    assert cluster.get("configmap", "one", ns)["data"]["key"] == ("value" if result else "edit")


def test_own_field_manager_is_another_owner(minion, cluster, ns):
    minion.present(configmap(a="1"), namespace=ns)
    assert minion.present(configmap(a="2"), namespace=ns, field_manager="team").result is False
    assert minion.present(configmap(b="1"), namespace=ns, field_manager="t" * 200).result is True
    assert cluster.get("configmap", "one", ns)["data"] == {"a": "1", "b": "1"}


def test_dropped_key_that_another_keeps_alive_is_named(minion, ns):
    minion.present(configmap(a="1", b="1"), namespace=ns)
    minion.present(configmap(b="1"), namespace=ns, field_manager="team")
    result = minion.present(configmap(a="1"), namespace=ns)
    assert result.is_unchanged
    assert '.data.b is owned by "team" too' in result.warnings[0]
