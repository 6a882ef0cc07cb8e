"""The input, lists and errors of the functions about one kind."""

import base64
import re

import pytest
import salt.utils.yaml
from salt.exceptions import CommandExecutionError, SaltInvocationError

from tests import objects
from tests.harness.node import IMAGE

TEMPLATE = objects.deployment()["spec"]["template"]
JOB = {"template": TEMPLATE}
ALWAYS = {"template": {"spec": TEMPLATE["spec"] | {"restart_policy": "Always"}}}
CRON = {"job_template": {"spec": JOB}}


def create(minion, ns, kind, spec):
    return minion.call(f"kubernetes.create_{kind}", "it", namespace=ns, metadata={}, spec=spec)


@pytest.mark.parametrize(
    ("kind", "spec", "fragment"),
    [
        ("service", {"ports": [80], "sesion_affinity": "None"}, "sesion_affinity"),
        ("service", {"ports": [{"port": 80, "targetport2": 1}]}, "targetport2"),
        ("service", {"ports": ["http"]}, r"spec.ports\[0\].port must be a whole number"),
        ("service", {"cluster_ip": "None", "clusterIP": "None"}, "is given twice"),
        ("job", ALWAYS, "restartPolicy"),
        ("cron_job", CRON, "must include 'schedule'"),
        ("cron_job", CRON | {"concurrency_policy": "Often"}, "Invalid concurrency_policy"),
        ("persistent_volume", {"access_modes": ["ReadOnlyMany"]}, "must include 'capacity'"),
        ("persistent_volume_claim", {"access_modes": ["ReadOnlyMany"]}, "must include 'resources'"),
        (
            "pod_disruption_budget",
            {"min_available": 1, "max_unavailable": 1},
            "cannot include both",
        ),
    ],
)
def test_bad_spec_is_named_by_function_and_state(minion, ns, kind, spec, fragment):
    where = {} if kind == "persistent_volume" else {"namespace": ns}
    with pytest.raises(CommandExecutionError, match=fragment):
        minion.call(f"kubernetes.create_{kind}", "it", metadata={}, spec=spec, **where)
    preview = minion.state(f"{kind}_present", True, spec=spec, **where)
    assert (preview.result, preview.changes) == (False, {})
    assert re.search(fragment, preview.comment)


def test_errors_that_callers_match(minion, ns):
    with pytest.raises(CommandExecutionError, match="Invalid"):
        minion.call("kubernetes.create_namespace", "Not_Valid")
    with pytest.raises(CommandExecutionError, match="Forbidden"):
        minion.call("kubernetes.delete_namespace", "kube-system")
    create(minion, ns, "role_binding", {"role_ref": {"kind": "Role", "name": "a"}})
    other = {"role_ref": {"kind": "Role", "name": "b"}}
    with pytest.raises(CommandExecutionError, match="roleRef is immutable"):
        minion.call("kubernetes.replace_role_binding", "it", ns, spec=other)


def test_doubtful_namespace_deletes_nothing(minion, cluster):
    cluster.kubectl("create", "configmap", "precious", "-n", "default")
    for arguments in ({"namespce": "a"}, {"namespace": None}, {"namespace": ""}):
        with pytest.raises(SaltInvocationError, match="namespace"):
            minion.call("kubernetes.delete_configmap", "precious", **arguments)
    assert cluster.get("configmap", "precious")


def test_what_is_filled_in_and_converted(minion, ns):
    container = {
        "name": "main",
        "image": IMAGE,
        "ports": [{"container_port": "80"}],
        "resources": {"requests": {"cpu": 0.01}},
    }
    template = {"metadata": {"labels": {"app_name": "web"}}, "spec": {"containers": [container]}}
    made = create(minion, ns, "deployment", {"replicas": "0", "template": template})
    assert made["spec"]["selector"] == {"matchLabels": {"app_name": "web"}}
    assert objects.container_of(made)["ports"][0]["containerPort"] == 80
    assert objects.container_of(made)["resources"] == {"requests": {"cpu": "10m"}}
    assert made["metadata"].keys().isdisjoint({"annotations", "labels"})
    change = {"spec": {"revision_history_limit": 3}}
    patched = minion.call("kubernetes.patch_deployment", "it", ns, change)
    assert patched["spec"]["revisionHistoryLimit"] == 3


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


@pytest.mark.parametrize("verb", ["create", "replace", "patch"])
def test_refused_secret_is_not_echoed(minion, ns, verb):
    if verb != "create":
        minion.call("kubernetes.create_secret", "it", ns, {"old": "former-value!"})
    secret = {"kind": "Secret", "data": {"new": "present-value!"}, "colour": "red"}
    source = minion.write("typed/refused.json", secret)
    blank = {"data": None} if verb == "replace" else {}
    with pytest.raises(CommandExecutionError, match="colour") as refusal:
        minion.call(f"kubernetes.{verb}_secret", "it", namespace=ns, source=source, **blank)
    for value in (b"former-value!", b"present-value!"):
        assert value.decode() not in str(refusal.value)
        assert base64.b64encode(value).decode() not in str(refusal.value)


def test_lists_select_and_page(minion, cluster, ns):
    names = [f"c{n:03}" for n in range(510)]
    labelled = [objects.configmap(name, {"labels": {ns: name[-1]}}) for name in names]
    minion.call("kubernetes.apply", labelled, namespace=ns)
    with cluster.requests() as requests:
        assert minion.call("kubernetes.configmaps", ns, label_selector=ns) == names
    assert ["continue=" in uri for _, uri in requests] == [False, True]
    narrow = {"label_selector": f"{ns} in (7, 8)", "field_selector": "metadata.name=c007"}
    assert minion.call("kubernetes.configmaps", all_namespaces=True, **narrow) == [f"{ns}/c007"]
    assert minion.call("kubernetes.configmaps", "no-such-namespace") == []
    cluster.kubectl("delete", "namespace", ns, "--wait=false")


def test_patch_object(minion, ns):
    create(minion, ns, "deployment", objects.deployment()["spec"])

    def patch(body, **options):
        arguments = {"kind": "Deployment", "name": "it", "namespace": ns, "patch": body}
        return minion.call("kubernetes.patch_object", **arguments, **options)

    def with_container(name):
        return {"spec": {"template": {"spec": {"containers": [{"name": name, "image": IMAGE}]}}}}

    def names(workload):
        return sorted(c["name"] for c in workload["spec"]["template"]["spec"]["containers"])

    assert names(patch(with_container("added"))) == ["added", "main"]
    assert names(patch(with_container("only"), patch_type="json-merge")) == ["only"]
    rename = {"op": "replace", "path": "/spec/template/spec/containers/0/name", "value": "new"}
    assert names(patch([rename], patch_type="json", dry_run=True)) == ["new"]
    assert names(minion.call("kubernetes.show_deployment", "it", ns)) == ["only"]


def test_cluster_info(minion):
    info = minion.call("kubernetes.cluster_info")
    assert info["server_version"]["gitVersion"].startswith("v1.")
    assert (info["healthz"], "apps" in info["api_groups"]) == ("ok", True)
