"""Comparing manifests with the cluster, and getting them back out of it."""

import json

import pytest
import yaml
from salt.exceptions import CommandExecutionError

from tests.apps import claim
from tests.objects import configmap, deployment, job, make, secret, workload, writes


def changed_lines(text):
    return [line for line in text.splitlines() if line[0] in "+-"]


def test_diff_shows_drift_whoever_made_it_and_writes_nothing(minion, cluster, ns):
    objects = [deployment(), secret(same="same-4711", key="old-4711"), configmap(url="x:old-4711")]
    minion.present(objects, namespace=ns)
    assert minion.call("kubernetes.diff", manifest=objects, namespace=ns) == ""

    cluster.kubectl("set", "image", "deployment/web", "main=edited", "-n", ns)
    objects[1:] = [secret(same="same-4711", key="new-4711", pin="12"), configmap(url="x:new-4711")]
    with cluster.requests() as requests:
        text = minion.call(
            "kubernetes.diff", manifest=[*objects, secret("two", a="34")], namespace=ns
        )
    assert writes(requests) == []
    image = deployment()["spec"]["template"]["spec"]["containers"][0]["image"]
    assert changed_lines(text)[:13] == [
        f"--- live/apps/v1/Deployment/{ns}/web",
        f"+++ desired/apps/v1/Deployment/{ns}/web",
        "-      - image: edited",
        f"+      - image: {image}",
        f"--- live/v1/Secret/{ns}/one",
        f"+++ desired/v1/Secret/{ns}/one",
        "-  key: <hidden> (before)",
        "+  key: <hidden> (after)",
        "+  pin: <hidden>",
        f"--- live/v1/ConfigMap/{ns}/one",
        f"+++ desired/v1/ConfigMap/{ns}/one",
        "-  url: <hidden> (before)",
        "+  url: <hidden> (after)",
    ]
    assert changed_lines(text)[13:18] == [
        "--- /dev/null",
        f"+++ desired/v1/Secret/{ns}/two",
        "+apiVersion: v1",
        "+data:",
        "+  a: <hidden>",
    ]
    assert "4711" not in text


def test_diff_fails_the_job_on_drift_if_asked(minion, ns):
    source = minion.write("drifted.json", configmap())
    command = ("--retcode-passthrough", "kubernetes.diff", source, f"namespace={ns}")
    drifted = minion.salt_call(*command, "exit_code=True")
    assert (drifted.returncode, "+  key: value" in drifted.stdout) == (2, True)
    minion.present(source=source, namespace=ns)
    assert minion.salt_call(*command, "exit_code=True").returncode == 0


def test_diff_of_an_app_has_what_it_would_prune_or_replace(app):
    frozen = {"immutable": True}
    app.deploy(configmap("gone"), configmap(key="1") | frozen)

    def diff(*objects):
        return app.minion.call("kubernetes.diff", manifest=objects, namespace=app.ns, app="shop")

    assert diff(configmap("gone"), configmap(key="1") | frozen) == ""
    lines = changed_lines(diff(configmap(key="2") | frozen))
    assert lines[2:6] == [
        '-  key: "1"',
        '+  key: "2"',
        f"--- live/{app.key('gone')}",
        "+++ /dev/null",
    ]


def test_export_applies_with_no_change_here_and_cleanly_elsewhere(minion, cluster, ns, fresh):
    tricky = {"yes": "no", "zip": "08540", "match": "=", "text": "\n  indented\n", "sci": "1e3"}
    service = make(
        "v1", "Service", "web", spec={"selector": {"app": "web"}, "ports": [{"port": 1}]}
    )
    made = [configmap(**tricky), service, job("true", suspend=True), claim(), secret(key="x-4711")]
    for each in made:
        cluster.kubectl("apply", "-n", ns, "-f", "-", stdin=each)
    own = deployment()
    own["metadata"]["annotations"] = {"kubernetes.io/change-cause": "declared"}
    own["spec"]["revisionHistoryLimit"] = 10
    minion.present([own, workload("StatefulSet", replicas=0)], namespace=ns)

    text = minion.call("kubernetes.export", namespace=ns)
    documents = list(yaml.safe_load_all(text))
    kinds = {"ConfigMap", "Service", "Job", "PersistentVolumeClaim", "Deployment", "StatefulSet"}
    assert sorted(each["kind"] for each in documents) == sorted(kinds)
    for noise in ("uid", "status", "managedFields", "clusterIP", "last-applied", "dnsPolicy"):
        assert noise not in text
    assert documents[0]["data"] == tricky
    assert minion.present(text, test=True).is_unchanged
    assert minion.present(text).is_unchanged
    cluster.kubectl("create", "namespace", fresh)
    assert minion.present(text.replace(ns, fresh)).result is True

    assert minion.call("kubernetes.export", "secret", "one", ns) == ""
    asked = minion.call("kubernetes.export", "secret,cm", namespace=ns, include_secrets=True)
    assert "eC00NzEx" in asked
    assert "last-applied" not in json.dumps(asked)
    assert minion.present(asked).is_unchanged
    assert minion.present(minion.call("kubernetes.export", "ns", ns)).is_unchanged


def test_nothing_to_compare_or_export_is_no_success(minion):
    with pytest.raises(CommandExecutionError, match="nothing to compare"):
        minion.call("kubernetes.diff", minion.write("hollow.yaml", "# nothing"))
    with pytest.raises(CommandExecutionError, match="Namespace nowhere not found"):
        minion.call("kubernetes.export", namespace="nowhere")
