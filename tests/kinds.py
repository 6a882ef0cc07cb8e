"""One fixture for each kind that has functions and states of its own."""

import json
from pathlib import Path

from tests import objects
from tests.harness.node import IMAGE
from tests.harness.processes import run, wait_until

# In a fixture, these stand for the value that tests vary, and for a word of the test's own.
VALUE, WORD = "<value>", "<word>"


class Kind:
    """The VALUE in arguments ends up at pointer in the live object, and can be either of values."""

    def __init__(self, name, pointer, values, /, namespaced=True, **arguments):
        self.name, self.pointer, self.values = name, pointer, values
        self.resource = name.replace("_", "")
        self._arguments = {"name": WORD} | ({"namespace": WORD} if namespaced else {}) | arguments

    @property
    def plural(self):
        if self.name.endswith("cy"):
            return self.name[:-1] + "ies"
        return self.name + ("es" if self.name.endswith("s") else "s")

    def word_in(self, namespace):
        """Return a word for a test that has made a namespace, which a Namespace cannot reuse."""
        return f"{namespace}-made" if self.name == "namespace" else namespace

    def arguments(self, word, value):
        """Return the arguments of a state. word is the namespace, and in the object's name."""
        text = json.dumps(self._arguments).replace(WORD, word)
        return json.loads(text.replace(json.dumps(VALUE), json.dumps(value)))

    def address(self, word):
        arguments = self.arguments(word, None)
        return {key: arguments[key] for key in ("name", "namespace") if key in arguments}

    def value_in(self, fields):
        for step in self.pointer.split("/")[1:]:
            fields = fields[int(step) if isinstance(fields, list) else step]
        return fields


def install_gateway_api(cluster):
    module = json.loads(run("go", "mod", "download", "-json", "sigs.k8s.io/gateway-api"))
    for resource in ("gatewayclasses", "gateways", "httproutes", "referencegrants"):
        (file,) = Path(module["Dir"], "config/crd/standard").glob(f"*_{resource}.yaml")
        cluster.kubectl("apply", "--server-side", "-f", file)
        # kubectl fails if it looks before the CRD has any condition.
        established = ("wait", "--for=condition=Established", "-f", file)
        wait_until(lambda command=established: cluster.kubectl(*command), file.name)


def _pod_spec(image=IMAGE):
    containers = [{"name": "main", "image": image, "image_pull_policy": "Never"}]
    return {"containers": containers, "node_selector": {"no_such": "node"}}


def _workload(name, **spec):
    spec |= {"selector": _SELECTOR, "template": _TEMPLATE | {"spec": _pod_spec(VALUE)}}
    return Kind(name, "/spec/template/spec/containers/0/image", _WORDS, spec=spec)


def _role(name, **options):
    rules = [{"api_groups": [""], "resources": ["pods"], "verbs": [VALUE]}]
    return Kind(name, "/rules/0/verbs/0", ("get", "list"), spec={"rules": rules}, **options)


def _binding(name, **options):
    spec = {
        "role_ref": {"kind": "ClusterRole", "name": "view"},
        "subjects": [{"kind": "User", "name": VALUE}],
    }
    return Kind(name, "/subjects/0/name", _WORDS, spec=spec, **options)


_WORDS, _FLAGS, _PORTS = ("first", "second"), (False, True), (80, 81)
_SELECTOR = {"match_labels": {"app_name": WORD}}
_TEMPLATE = {"metadata": {"labels": {"app_name": WORD}}, "spec": _pod_spec()}
_LABELLED = {"labels": {"cost_centre": VALUE}}

KINDS = [
    Kind(
        "namespace",
        "/metadata/labels/cost_centre",
        _WORDS,
        namespaced=False,
        metadata=_LABELLED,
    ),
    Kind(
        "custom_resource_definition",
        "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/snake_case/maximum",
        (5, 6),
        namespaced=False,
        name=f"widgets.{WORD}.example.com",
        spec=objects.crd(WORD, snake_case={"type": "integer", "maximum": VALUE})["spec"],
    ),
    Kind(
        "service_account",
        "/automountServiceAccountToken",
        _FLAGS,
        spec={"automount_service_account_token": VALUE},
    ),
    Kind(
        "resource_quota",
        "/spec/hard/services.loadbalancers",
        ("5", "6"),
        spec={"hard": {"services.loadbalancers": VALUE}},
    ),
    Kind(
        "limit_range",
        "/spec/limits/0/min/storage",
        ("8Mi", "9Mi"),
        spec={"limits": [{"type": "PersistentVolumeClaim", "min": {"storage": VALUE}}]},
    ),
    _role("role"),
    _role("cluster_role", namespaced=False),
    _binding("role_binding"),
    _binding("cluster_role_binding", namespaced=False),
    Kind(
        "priority_class",
        "/description",
        _WORDS,
        namespaced=False,
        spec={"value": 10, "preemption_policy": "Never", "description": VALUE},
    ),
    Kind(
        "storageclass",
        "/allowVolumeExpansion",
        _FLAGS,
        namespaced=False,
        spec={"provisioner": "example.com/none", "allow_volume_expansion": VALUE},
    ),
    Kind("configmap", "/data/a_key", _WORDS, data={"a_key": VALUE}),
    Kind("secret", "/data/a_key", ("Zmlyc3QtcGFzcw==", "c2Vjb25kLXBhc3M="), data={"a_key": VALUE}),
    Kind(
        "service",
        "/spec/ports/0/targetPort",
        _PORTS,
        spec={"selector": {"app_name": WORD}, "ports": [{"port": 443, "target_port": VALUE}]},
    ),
    Kind(
        "persistent_volume",
        "/spec/capacity/storage",
        ("1Gi", "2Gi"),
        namespaced=False,
        spec={
            "capacity": {"storage": VALUE},
            "access_modes": ["ReadOnlyMany"],
            "host_path": {"path": "/nowhere"},
        },
    ),
    Kind(
        "persistent_volume_claim",
        "/metadata/labels/cost_centre",
        _WORDS,
        metadata=_LABELLED,
        spec={"access_modes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
    ),
    Kind(
        "network_policy",
        "/spec/podSelector/matchLabels/app_name",
        _WORDS,
        spec={"pod_selector": {"match_labels": {"app_name": VALUE}}, "policy_types": ["Ingress"]},
    ),
    Kind("pod", "/spec/containers/0/image", _WORDS, spec=_pod_spec(VALUE)),
    _workload("deployment", replicas=1),
    _workload("statefulset", replicas=1, service_name="web"),
    _workload("daemonset"),
    _workload("replicaset", replicas=1),
    Kind(
        "job",
        "/spec/activeDeadlineSeconds",
        (5000, 6000),
        spec={"template": {"spec": _pod_spec()}, "active_deadline_seconds": VALUE},
    ),
    Kind(
        "cron_job",
        "/spec/schedule",
        ("0 1 * * *", "0 2 * * *"),
        spec={
            "schedule": VALUE,
            "suspend": True,
            "job_template": {"spec": {"template": _TEMPLATE}},
        },
    ),
    Kind(
        "horizontal_pod_autoscaler",
        "/spec/maxReplicas",
        (3, 4),
        spec={
            "scale_target_ref": {"api_version": "apps/v1", "kind": "Deployment", "name": "other"},
            "max_replicas": VALUE,
        },
    ),
    Kind(
        "pod_disruption_budget",
        "/spec/minAvailable",
        (1, "50%"),
        spec={"selector": _SELECTOR, "min_available": VALUE},
    ),
    Kind(
        "ingress",
        "/spec/defaultBackend/service/port/number",
        _PORTS,
        spec={"default_backend": {"service": {"name": "web", "port": {"number": VALUE}}}},
    ),
    Kind(
        "gateway_class",
        "/spec/description",
        _WORDS,
        namespaced=False,
        spec={"controller_name": "example.com/none", "description": VALUE},
    ),
    Kind(
        "gateway",
        "/spec/listeners/0/port",
        _PORTS,
        spec={
            "gateway_class_name": "none",
            "listeners": [{"name": "web", "protocol": "HTTP", "port": VALUE}],
        },
    ),
    Kind(
        "http_route",
        "/spec/rules/0/backendRefs/0/port",
        _PORTS,
        spec={
            "parent_refs": [{"name": "web"}],
            "rules": [{"backend_refs": [{"name": "web", "port": VALUE}]}],
        },
    ),
    Kind(
        "reference_grant",
        "/spec/from/0/namespace",
        _WORDS,
        spec={
            "from": [{"group": "", "kind": "Pod", "namespace": VALUE}],
            "to": [{"group": "", "kind": "Service"}],
        },
    ),
]
