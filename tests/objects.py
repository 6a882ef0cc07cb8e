"""Small objects for tests to start from."""

from tests.harness.node import IMAGE

RBAC = "rbac.authorization.k8s.io/v1"


def make(api_version, kind, name, metadata=None, **fields):
    metadata = {"name": name, **(metadata or {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def namespace(name):
    return make("v1", "Namespace", name)


def configmap(name="one", metadata=None, **data):
    return make("v1", "ConfigMap", name, metadata, data=data or {"key": "value"})


def secret(name="one", **values):
    return make("v1", "Secret", name, stringData=values)


def pod(name="one", **spec):
    containers = [{"name": "main", "image": IMAGE}]
    spec = {"containers": containers, "terminationGracePeriodSeconds": 0, **spec}
    return make("v1", "Pod", name, spec=spec)


def deployment(name="web", replicas=0, **container):
    labels = {"app": name}
    containers = [{"name": "main", "image": IMAGE, **container}]
    template = {"metadata": {"labels": labels}, "spec": {"containers": containers}}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return make("apps/v1", "Deployment", name, spec=spec)


def workload(kind, name="web", replicas=1, **container):
    """A Deployment, StatefulSet, DaemonSet or ReplicaSet, whose Pods stop at once."""
    made = deployment(name, replicas, **container) | {"kind": kind}
    made["spec"]["template"]["spec"]["terminationGracePeriodSeconds"] = 0
    if kind == "DaemonSet":
        del made["spec"]["replicas"]
    return made


def job(script, name="once", **spec):
    template = {"spec": pod(restartPolicy="Never")["spec"]}
    template["spec"]["containers"][0]["command"] = ["sh", "-c", script]
    return make("batch/v1", "Job", name, spec={"backoffLimit": 0, "template": template, **spec})


def annotated(manifest, annotations):
    return manifest | {"metadata": manifest["metadata"] | {"annotations": annotations}}


def hasty(manifest):
    """Its wait is given up after a second. A call's timeout as short would race the writes too."""
    annotations = manifest["metadata"].get("annotations", {})
    return annotated(manifest, annotations | {"pulumi.com/timeoutSeconds": "1"})


def unready():
    """A Service that never gets an address, and fails a wait after a second."""
    spec = {"type": "LoadBalancer", "ports": [{"port": 80}]}
    return hasty(make("v1", "Service", "lb", spec=spec))


def container_of(workload):
    return workload["spec"]["template"]["spec"]["containers"][0]


def crd(prefix, scope="Namespaced", **properties):
    """Define the kind Widget, in a group of its own."""
    spec = {"type": "object", "properties": properties or {"size": {"type": "integer"}}}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    return make(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        f"widgets.{prefix}.example.com",
        spec={
            "group": f"{prefix}.example.com",
            "scope": scope,
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    )


def widget(prefix, **spec):
    return make(f"{prefix}.example.com/v1", "Widget", "one", spec=spec or {"size": 1})


def writes(requests):
    """Return those of Cluster.requests that could have changed something."""
    reads = ("get", "list", "watch")
    return [(verb, uri) for verb, uri in requests if verb not in reads and "dryRun=All" not in uri]
