"""What the tests of resources share."""

from tests import objects
from tests.harness.processes import wait_until

# With its namespace and a Pod's suffix, this is well over the 53 bytes of Salt's registry.
LONG = "checkout-frontend-with-a-name-like-those-of-a-helm-chart"
SEE_HELP = "; its sys.doc lists what is, such as kuberesource_cmd.run"
# For a master whose tests wait in vain for an answer. That takes 15 s otherwise.
QUICK = {"gather_job_timeout": 3}


def block(**settings):
    return {"resources": {"kubernetes": settings}}


def execs(requests):
    """Return the Pods in which Cluster.requests ran a command."""
    return sorted(uri.split("/")[6] for _, uri in requests if "/exec?" in uri)


def reads(requests, path):
    """Count the requests for one object."""
    return sum(uri.partition("?")[0].endswith(path) for _, uri in requests)


def run_deployment(cluster, namespace, name, replicas):
    """Return the names of its Pods, once they are ready."""
    deployment = objects.deployment(name, replicas)
    deployment["spec"]["template"]["spec"]["terminationGracePeriodSeconds"] = 0
    cluster.kubectl("create", "-n", namespace, "-f", "-", stdin=deployment)
    cluster.kubectl("rollout", "status", "-n", namespace, f"deployment/{name}", "--timeout=2m")
    names = "--output=jsonpath={.items[*].metadata.name}"
    return sorted(
        cluster.kubectl("get", "pods", "-n", namespace, "-l", f"app={name}", names).split()
    )


def run_pods(cluster, namespace, *names, **labels):
    cluster.wait_for_account(namespace)
    for name in names:
        pod = objects.pod(name)
        pod["metadata"]["labels"] = labels
        cluster.kubectl("create", "-n", namespace, "-f", "-", stdin=pod)
    cluster.kubectl("wait", "--for=condition=Ready", "-n", namespace, "pod", *names, "--timeout=2m")


def results(returns):
    """Leave out what an object's other names answer on a stock master."""
    return {name: value for name, value in returns.items() if not str(value).startswith("see ")}


def wait_for_ids(salt, *ids):
    """Wait until the master has both the grains and the alias of each namespaced object."""
    for each in ids:
        scope, name = each.rsplit(":", 1)
        by_grains = f"G@namespace:{scope.rpartition(':')[2]} and G@name:{name}"
        wait_until(lambda target=by_grains: salt.matches("-C", target), each)
        wait_until(lambda alias=f"{scope}/{name}": salt.matches(alias), each)
