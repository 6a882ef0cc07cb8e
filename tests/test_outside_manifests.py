"""Other people's manifests, on a cluster of their own that has no node."""

import json
import shutil

import pytest

from tests.apps import App
from tests.harness import cluster as clusters
from tests.harness.minion import Minion
from tests.harness.processes import wait_until
from tests.objects import RBAC, writes


@pytest.fixture(scope="module")
def cluster(outside_files):
    with clusters.start(with_node=False) as started:
        yield started


@pytest.fixture(scope="module")
def minion(cluster, tmp_path_factory):
    return Minion(
        tmp_path_factory.mktemp("minion"), **{"kubernetes.kubeconfig": cluster.kubeconfig}
    )


@pytest.mark.parametrize("release", ["online-boutique", "ingress-nginx", "kube-prometheus"])
def test_release_previews_applies_repeats_and_deletes(minion, cluster, outside_files, release):
    arguments = {"source": str(outside_files / "manifests" / release), "namespace": "default"}
    count = len(minion.call("kubernetes.normalise_manifest_input", arguments["source"]))
    with cluster.requests() as requests:
        preview = minion.present(**arguments, test=True)
    assert (preview.result, len(preview.changes), writes(requests)) == (None, count, [])

    applied = minion.present(**arguments)
    assert applied.result is True, applied.comment
    assert applied.changes["applied"] == dict.fromkeys(preview.changes, "created")

    with cluster.requests() as requests:
        assert minion.present(**arguments).is_unchanged
    assert writes(requests) == []

    deleted = minion.absent(**arguments)
    assert deleted.result is True, deleted.comment
    assert deleted.changes["deleted"].keys() == preview.changes.keys()
    assert minion.absent(**arguments).is_unchanged
    wait_until(lambda: "terminating" not in minion.absent(**arguments).comment, "the finalizers")


def test_kube_prometheus_as_an_app(minion, cluster, outside_files, tmp_path):
    source = shutil.copytree(outside_files / "manifests/kube-prometheus", tmp_path / "source")
    app = App(minion, cluster, "monitoring", source=str(source), wait=False)
    count = len(minion.call("kubernetes.normalise_manifest_input", str(source)))
    assert len(app.deploy().changes["applied"]) == count

    with cluster.requests() as requests:
        assert app.deploy().is_unchanged
    assert writes(requests) == []

    (source / "prometheus-roleSpecificNamespaces.yaml").unlink()
    roles = [f"{RBAC}/Role/{each}/prometheus-k8s" for each in ("default", "kube-system", app.ns)]
    assert app.deploy().changes == {"deleted": dict.fromkeys(roles, "deleted")}
    assert cluster.get("role", "prometheus-k8s") is None

    restored = app.call("rollback_app", wait=False)
    assert restored["changes"] == {"applied": dict.fromkeys(roles, "created")}

    removed = app.remove(prune_data=True, wait=False)
    assert len(removed.changes["deleted"]) == count, removed.comment
    wait_until(lambda: not cluster.get("namespace", app.ns), "the Namespace to go")


@pytest.fixture(scope="module")
def inputs(minion, outside_files):
    assert minion.present(source=str(outside_files / "inputs/sample-crd.yaml")).result is True
    return outside_files / "inputs"


HELLO, ACCENTED = {"greeting": "hello"}, {"greeting": "héllo"}

# A list holds the data or spec of each object. Text is a part of the refusal.
UNTIDY = {
    "anchors.yaml": [{"app": "shop", "tier": "back"}],
    "bare-equals.yaml": [{"matchType": "=", "enum": ["=", "=~", "!="]}],
    "big-integers.yaml": [{"pastFloat": 2**53 + 1, "maxInt64": 2**63 - 1}],
    "binary-data.yaml": [{"blob": "//4AgA=="}],
    "binary-tag.yaml": "binaryData",
    "bom-joined.yaml": [HELLO, HELLO],
    "bom.yaml": [ACCENTED, ACCENTED],
    "bool-in-data.yaml": [{"enabled": "yes"}],
    "bool-keys.yaml": [{"on": "push", "no": "Norway"}],
    "bool-values.yaml": [{"a": True, "b": False, "c": True, "d": "no", "e": True}],
    "colon-numbers.yaml": [{"at": "12:30", "ports": "2222:22"}],
    "comments-only.yaml": [],
    "crlf.yaml": [{"script": "line 1\nline 2\n"}] * 2,
    "duplicate-keys.yaml": [{"level": "debug"}],
    "emoji.yaml": [{"face": "😀", "han": "漢字"}],
    "empty-documents.yaml": [HELLO, HELLO],
    "escapes.json": [{"face": "😀", "url": "http://a/b"}],
    "exponent-quoted.yaml": [{"commit": "1e3", "zip": "08540", "answer": "y"}],
    "exponent.yaml": [{"short": 1000, "long": 1000}],
    "exported.yaml": [HELLO],
    "huge-integer.yaml": "line 6: spec.id is a number too large",
    "latin1-comment.yaml": "line 1: not UTF-8",
    "latin1-value.yaml": "line 6: not UTF-8",
    "letter-keys.yaml": [{"x": "1", "y": "2", "n": "3"}],
    "list-typed.yaml": [HELLO, HELLO],
    "list.yaml": [HELLO, HELLO],
    "merge-key-last.yaml": [{"app": "shop", "tier": "back"}],
    "null-in-data.yaml": [{"empty": "", "other": "x"}],
    "number-keys.yaml": [{"9000": "default/web:8080", "53": "kube-system/dns:53"}],
    "numbers-in-data.yaml": [{"port": "8080", "version": "1.10"}],
    "object.json": [HELLO],
    "octal.yaml": [{"mode": 420, "newStyle": 420, "decimal": 420}],
    "prometheus-braces.yaml": [
        {
            "rules.yaml": '- alert: Down\n  expr: up{job="web"} == 0\n  annotations:\n'
            '    summary: "{{ $labels.instance }} is down ({{ $value | humanize }})"\n',
            "note": "{% raw %} and {# this #} stay",
        }
    ],
    "separator-in-block.yaml": [{"inner.yaml": "a: 1\n---\nb: 2\n"}],
    "stream.json": [HELLO, HELLO],
    "tabs-between.yaml": [{"a": "one", "b": "two", "c": "three"}],
    "tabs-in-block.yaml": [{"Makefile": "all:\n\techo hi\n"}],
    "tabs-indent.yaml": "line 6",
    "tabs.json": [HELLO],
    "timestamps.yaml": [
        {"day": "2024-01-15", "moment": "2024-01-15T10:30:00Z", "spaced": "2024-01-15 10:30:00"}
    ],
    "unknown-field.yaml": ".date",
    "utf16.yaml": [ACCENTED, ACCENTED],
}


def test_every_untidy_file_has_an_expectation(inputs):
    assert {path.name for path in inputs.glob("*.*[ln]")} == {*UNTIDY, "sample-crd.yaml"}


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_file_gives_its_right_result(minion, cluster, inputs, ns, name):
    result = minion.present(source=str(inputs / name), namespace=ns)
    listed = json.loads(cluster.kubectl("get", "configmaps,samples", "-n", ns, "-o", "json"))
    stored = [each for each in listed["items"] if each["metadata"]["name"] in ("one", "two")]
    if isinstance(UNTIDY[name], str):
        assert (result.result, stored) == (False, [])
        assert name in result.comment
        assert UNTIDY[name] in result.comment
    else:
        assert result.result is True, result.comment
        contents = [each.get("data") or each.get("spec") or each["binaryData"] for each in stored]
        assert contents == UNTIDY[name]
        assert minion.present(source=str(inputs / name), namespace=ns).is_unchanged
