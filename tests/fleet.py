"""Many objects of an ordinary mix, for the benchmarks and for the tests that count requests."""

from tests import objects
from tests.harness.minion import declared


def mix(count):
    """Of every ten objects, eight are ConfigMaps, one is a Service and one a Deployment."""
    tenth = count // 10
    settings = {f"key{i}": f"value {i}" for i in range(5)}
    resources = {"requests": {"cpu": "0.5", "memory": "64Mi"}}
    return [
        *(objects.configmap(f"settings-{i}", **settings) for i in range(8 * tenth)),
        *(_service(f"web-{i}") for i in range(tenth)),
        *(objects.deployment(f"web-{i}", resources=resources) for i in range(tenth)),
    ]


def service(name):
    """The five objects of a small service."""
    return [
        objects.configmap(name),
        objects.secret(name, password="open sesame"),
        objects.make("v1", "ServiceAccount", name),
        _service(name),
        objects.deployment(name, envFrom=[{"configMapRef": {"name": name}}]),
    ]


def _service(name):
    spec = {"selector": {"app": name}, "ports": [{"port": 80, "targetPort": 8080}]}
    return objects.make("v1", "Service", name, spec=spec)


def typed_states(made, namespace):
    """Return SLS data with a typed state for each object."""
    states = {}
    for each in made:
        kind, name = each["kind"].lower(), each["metadata"]["name"]
        content = "data" if "data" in each else "spec"
        arguments = {"name": name, "namespace": namespace, content: each[content]}
        states[f"{kind} {name}"] = declared(f"kubernetes.{kind}_present", **arguments)
    return states
