"""How the functions about one kind take Python's values, and YAML as Salt reads it."""

import re

import pytest
import salt.utils.yaml
from salt.exceptions import SaltInvocationError


def test_doubtful_namespace_deletes_nothing(minion, cluster):
    cluster.kubectl("create", "configmap", "precious", "-n", "default")
    for arguments in ({"namespce": "a"}, {"namespace": None}, {"namespace": ""}):
        with pytest.raises(SaltInvocationError, match="namespace"):
            minion.call("kubernetes.delete_configmap", "precious", **arguments)
    assert cluster.get("configmap", "precious")


def test_values_are_spelt_as_python_does(minion, ns):
    data = {"yes": True, "none": "None", "half": 0.5, 80: [1, "a"]}
    made = minion.call("kubernetes.create_configmap", 123, ns, data)
    assert made["metadata"]["name"] == "123"
    assert made["data"] == {"yes": "True", "none": "None", "half": "0.5", "80": "[1, 'a']"}
    patched = minion.call("kubernetes.patch_configmap", 123, ns, {"data": {"none": None}})
    assert "none" not in patched["data"]


def test_source_s_values_but_its_words_are_read_as_salt_reads_them(minion, ns):
    spellings = "yes Off n 1.10 1e3 1.0e+3 .5 0755 09 0x1F 1_000 12:30 2024-01-15 ~ '007' [1,a]"
    text = "".join(f"\n  k{n}: {value}" for n, value in enumerate(spellings.split()))
    source = minion.write("typed/scalars.yaml", f"kind: ConfigMap\ndata:{text}")
    created = minion.state("configmap_present", namespace=ns, source=source)
    expected = {key: str(value) for key, value in salt.utils.yaml.safe_load(text).items()}
    assert created.changes["new"]["data"] == expected | {"k0": "yes", "k1": "Off", "k13": "~"}
    warned = {re.search(r"data.(k\d+) is read as a number", text)[1] for text in created.warnings}
    assert warned == {f"k{n}" for n in (3, 5, 6, 7, 9, 10, 11)}


def test_secret_keeps_its_type_and_its_bytes(minion, ns):
    minion.call("kubernetes.create_secret", "it", ns, {"a": "x"}, secret_type="example.com/own")
    replaced = minion.call("kubernetes.replace_secret", "it", {"b": b"\xff"}, namespace=ns)
    assert replaced["type"] == "example.com/own"
    assert minion.call("kubernetes.show_secret", "it", ns, decode=True)["data"] == {"b": b"\xff"}
