"""The same calls give the same results, but for docs/reference/saltext-kubernetes.md."""

import json
import re

import pytest

from tests import objects
from tests.compare.side import as_state, in_camel_case
from tests.harness import node
from tests.kinds import KINDS

# Keys whose values differ between any two runs.
PER_RUN = {
    *("uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "managedFields"),
    *("status", "clusterIP", "clusterIPs", "controller-uid", "batch.kubernetes.io/controller-uid"),
    *("start_time", "duration", "kubectl.kubernetes.io/restartedAt"),
    *("deployment.kubernetes.io/revision", "finalizers"),
}

# Patterns of "/kind: step/path" at which the results may differ.
LISTED = [
    # No command line is stored.
    r".*/kubernetes.io/change-cause",
    # Changes leave out what differs after any write.
    r".*update/.*/changes/(old|new)/metadata/(generation|annotations/deprecated.daemonset)",
    # A deletion returns what the server said, and orphans nothing.
    r"/(configmap|secret|deployment|statefulset|daemonset|replicaset): delete/(apiV|kind|details)",
    r"/(namespace|custom_resource_definition): delete/(metadata|spec)",
    r"/storageclass: delete/metadata/deletionGracePeriodSeconds",
    # A Pod is compared.
    r"/pod: (preview creation|repeat|preview update|update)/",
    # A Secret's comment names the keys that change.
    r"/secret: (preview )?update/.*/comment",
    # These updates failed, or were ignored.
    r"/(custom_resource_definition|pod_disruption_budget): replace/",
    r"/priority_class: (preview )?update/",
    # A preview has the changes of the real run.
    r"/(gateway|gateway_class|http_route|reference_grant): preview update/.*/changes/",
    # The server's refusal is worded differently.
    r"/job: replace/error",
]


def leaves(value, path=""):
    if isinstance(value, dict):
        items = [(key, child) for key, child in value.items() if key not in PER_RUN]
    elif isinstance(value, list):
        items = enumerate(value)
    else:
        text = re.sub(r"kube-api-access-\w+", "token", value) if isinstance(value, str) else value
        return {path: text}
    return {p: v for key, child in items for p, v in leaves(child, f"{path}/{key}").items()}


def differences(old, new, cluster, word, calls_for):
    """Make the calls on each side, in a namespace of its own."""
    sides = []
    for side, namespace in ((old, f"{word}-old"), (new, f"{word}-new")):
        cluster.kubectl("create", "namespace", namespace)
        cluster.wait_for_account(namespace)
        calls = calls_for(namespace)
        results = json.loads(json.dumps(side.run(list(calls.values()))).replace(namespace, "word"))
        sides.append(leaves(dict(zip(calls, results, strict=True))))
    return {
        path: [side.get(path, "(nothing)") for side in sides]
        for path in sorted(sides[0] | sides[1])
        if sides[0].get(path, ...) != sides[1].get(path, ...)
        and not any(re.match(pattern, path) for pattern in LISTED)
    }


def state(function, arguments, test=False):
    return "state.high", {"data": {"it": as_state(function, arguments)}, "test": test}


def calls_about(kind, namespace, offered):
    word = kind.word_in(namespace)
    address = kind.address(word)
    first, second = (in_camel_case(kind.arguments(word, value)) for value in kind.values)
    blanks = {"metadata": {}, "spec": {}} if "spec" in first else {}
    present, absent = f"{kind.name}_present", f"{kind.name}_absent"
    functions = {
        "show missing": ("show", address),
        "delete missing": ("delete", address),
        "create": ("create", blanks | first),
        "show": ("show", address),
        "patch": ("patch", address | {"patch": {"metadata": {"labels": {"a": "b"}}}}),
        "replace": ("replace", blanks | second),
        "delete": ("delete", address | {"wait": True}),
    }
    calls = {
        step: (f"kubernetes.{verb}_{kind.name}", arguments)
        for step, (verb, arguments) in functions.items()
        if f"kubernetes.{verb}_{kind.name}" in offered
    } | {
        "preview creation": state(present, first, test=True),
        "creation": state(present, first),
        "repeat": state(present, first),
        "preview update": state(present, second, test=True),
        "update": state(present, second),
        "preview deletion": state(absent, address, test=True),
        "deletion": state(absent, address | {"wait": True}),
        "gone": state(absent, address),
    }
    return {f"{kind.name}: {step}": call for step, call in calls.items()}


def test_kinds(old, new, cluster, fresh):
    (offered,) = old.run([("sys.list_functions", {})])

    def calls_for(namespace):
        return {k: v for kind in KINDS for k, v in calls_about(kind, namespace, offered).items()}

    assert differences(old, new, cluster, fresh, calls_for) == {}


@pytest.mark.usefixtures("needs_node")
def test_operations(old, new, cluster, fresh):
    def calls_for(namespace):
        labelled = objects.make("v1", "Node", namespace, {"labels": {"rack": "r7"}})
        cluster.kubectl("create", "-f", "-", stdin=labelled)
        here, pod = {"namespace": namespace}, {"name": "one", "namespace": namespace}
        web, the_node = {"kind": "deployment", "name": "web"} | here, {"name": namespace}
        spec = objects.pod()["spec"]
        spec["containers"][0]["command"] = ["sh", "-c", "echo started; sleep 999"]
        cluster.kubectl("create", "-n", namespace, "-f", "-", stdin=objects.pod(**spec))
        label, taint = {"name": "a.com/b", "node": namespace}, {"key": "k", "effect": "NoSchedule"}
        functions = {
            "wait_for": pod | {"kind": "pod", "condition": "Ready"},
            "pods": here,
            "logs": pod,
            "exec": pod | {"command": "echo out; echo err >&2; exit 3"},
            "apply": here | {"manifest": objects.deployment(image=node.IMAGE)},
            "restart": web,
            "scale": web | {"replicas": 1},
            "list_clusters": {},
            "ping": {},
            "node_labels": the_node,
            "drain": the_node,
        }
        states = {
            "node_uncordoned": the_node,
            "node_cordoned": the_node,
            "node_tainted": the_node | taint,
            "node_untainted": the_node | taint,
            "node_label_present": label | {"value": "c"},
            "node_label_absent": label,
            "node_annotation_present": label | {"value": "c"},
            "node_annotation_folder_absent": label | {"name": "a.com"},
        }
        return {name: (f"kubernetes.{name}", given) for name, given in functions.items()} | {
            f"{name}: {step}": state(name, given, test=step == "preview")
            for name, given in states.items()
            for step in ("preview", "run", "repeat")
        }

    assert differences(old, new, cluster, fresh, calls_for) == {}
