"""Signatures, arguments and values."""

import datetime
import json
import math

import pytest
from salt.exceptions import CommandExecutionError, SaltInvocationError

from tests.objects import configmap


def test_signatures_are_those_of_saltext_kubernetes(minion, outside_files):
    surface = json.loads((outside_files / "compat/surface.json").read_text())
    for section, lister in (("modules", "sys.argspec"), ("states", "sys.state_argspec")):
        ours = minion.call(lister, "k*")
        theirs = surface[section]
        assert theirs.keys() - ours.keys() == set()
        for name, old in theirs.items():
            spec, arguments = ours[name], ours[name]["args"] or []
            defaults = dict(zip(arguments[::-1], (spec["defaults"] or ())[::-1], strict=False))
            assert arguments[: len(old["args"])] == old["args"], name
            added = {new: defaults.pop(new, "required") for new in arguments[len(old["args"]) :]}
            assert "required" not in added.values(), name
            assert defaults == old["defaults"], name
            assert spec["kwargs"] or not old["kwargs"], name


def test_help_covers_keywords_and_shows_an_example(minion):
    doc = minion.call("sys.doc", "kubernetes.apply")["kubernetes.apply"]
    assert "force_conflicts" in doc
    assert "kubeconfig" in doc
    assert "salt '*' kubernetes.apply source=salt://app.yaml" in doc
    state = "kubernetes.manifest_present"
    assert "ignore_fields" in minion.call("sys.state_doc", state)[state]


def test_values_reach_the_bridge_and_return_unharmed(minion):
    value = {
        "z": [2**63 - 1, -(2**63), 2**70, 1.0, 1e300, math.inf, True, None],
        "a": [b"\xff\x00", "\x00😀", {"\x00": ["bytes", ""]}, {80: "http", None: 1}, {}, []],
        "m": [datetime.date(2024, 1, 15), datetime.datetime(2024, 1, 15, tzinfo=datetime.UTC)],
    }
    source = minion.write(
        "echo.py", "def run():\n    return 'seen: ' + repr(context).encode().hex()"
    )
    context = pytest.importorskip("salt.utils.secret").hide(value)  # as 3008 does to pillar
    (echo,) = minion.call(
        "kubernetes.normalise_manifest_input", source, template="py", template_context=context
    )
    assert bytes.fromhex(echo["seen"]).decode() == repr(value)


def test_objects_keep_their_key_order(minion):
    (loaded,) = minion.call("kubernetes.normalise_manifest_input", "z: 1\na: {y: 1, b: 2}")
    assert json.dumps(loaded) == '{"z": 1, "a": {"y": 1, "b": 2}}'


@pytest.mark.parametrize(
    ("arguments", "fragment"),
    [
        ({"namespce": "a"}, "did you mean 'namespace'"),
        ({"clustr": "a"}, "did you mean 'cluster'"),
        ({"dryrun": True}, "did you mean 'dry_run'"),
        ({"dry": True}, "did you mean 'dry_run'"),
        ({"tset": True}, "did you mean 'test'"),
        ({"dry_run": "server"}, "'dry_run' must be true or false"),
        ({"namespace": 1.10}, "put it in quotes"),
        ({"template_context": object()}, "not plain data"),
    ],
)
def test_misleading_argument_is_refused(minion, cluster, ns, arguments, fragment):
    with pytest.raises(SaltInvocationError, match=fragment):
        minion.call("kubernetes.apply", configmap(metadata={"namespace": ns}), **arguments)
    assert cluster.get("configmap", "one", ns) is None


def test_state_fails_on_a_near_miss_and_warns_of_other_keywords(minion, ns):
    missed = minion.present(configmap(), namespce=ns)
    assert missed.result is False
    assert "did you mean 'namespace'" in missed.comment
    unknown = minion.present(configmap(), namespace=ns, colour="red")
    assert unknown.result is True
    assert "no argument 'colour'" in unknown.warnings[0]


def test_get_object(minion, ns):
    minion.present(configmap("123"), namespace=ns)
    assert minion.call("kubernetes.get_object", "v1", "ConfigMap", 123, ns)["data"] == {
        "key": "value"
    }
    assert minion.call("kubernetes.get_object", "v1", "ConfigMap", "123?x=1", ns) is None
    assert minion.call("kubernetes.get_object", "v1", "Namespace", ns)["metadata"]["name"] == ns
    with pytest.raises(CommandExecutionError, match="requires 'namespace'"):
        minion.call("kubernetes.get_object", "v1", "ConfigMap", "123")
    with pytest.raises(CommandExecutionError, match="may not be empty"):
        minion.call("kubernetes.get_object", "v1", "ConfigMap", "", ns)
