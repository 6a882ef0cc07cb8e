"""Every state behind a faulty proxy. What Salt reports is held against the cluster."""

import pytest

from tests.every_state import Trees
from tests.harness.faults import cut, first_try, is_write, lost, page, reset, status
from tests.kinds import install_gateway_api

PASSING = [
    status(429, "TooManyRequests"),
    status(500, message="etcdserver: leader changed"),
    page(502),
    reset,
    status(503, "ServiceUnavailable"),
    page(501),
    status(504, "Timeout"),
]
OUTAGES = {
    "a load balancer's 404": page(404),
    "a router's 404": page(404, "404 page not found\n", "text/plain"),
    "a login page": page(200),
    "empty JSON": page(200, "{}", "application/json"),
    "a redirect": page(302, Location="/login"),
    "a firewall's 403": page(403),
    "no backend": page(503),
    "expired credentials": status(401, "Unauthorized"),
    "resets": reset,
}


@pytest.fixture(scope="module", autouse=True)
def gateway_api(cluster):
    install_gateway_api(cluster)


@pytest.fixture
def trees(minion, cluster, ns):
    made = Trees(minion, cluster, ns)
    made.prepare()
    yield made
    cluster.kubectl("delete", "node", ns)


def unless(results, is_right):
    return {name: result for name, result in results.items() if not is_right(result)}


def test_the_trees_have_every_state(minion, cluster):
    trees = Trees(minion, cluster, "none")
    used = {function for tree in (trees.making, trees.undoing) for function, _ in tree.values()}
    declared = minion.call("sys.list_state_functions", "kubernetes")
    assert {f"kubernetes.{name}" for name in (*used, "mod_watch")} == set(declared)


@pytest.mark.parametrize(
    "rule",
    [
        pytest.param(first_try(PASSING), id="each request fails once"),
        pytest.param(first_try([lost(), lost(page(504)), cut], is_write), id="replies are lost"),
        pytest.param(first_try([status(409, "Conflict")], is_write), id="writes conflict"),
    ],
)
def test_every_state_gets_through_and_writes_only_when_it_says_so(trees, proxy, rule):
    for tree in (trees.making, trees.undoing):
        changing = [name for name in tree if name != "ready"]
        with proxy.following():
            preview = trees.run(tree, test=True, host=proxy.url)
        assert proxy.writes == []
        assert unless(preview, lambda result: result.result is None) == {}

        with proxy.following(rule):
            results = trees.run(tree, host=proxy.url)
        assert len(proxy.faulted) >= len(changing)
        assert unless(results, lambda result: result.result and not result.warnings) == {}
        assert [name for name in changing if not results[name].changes] == []

        with proxy.following():
            again = trees.run(tree, host=proxy.url)
        assert proxy.writes == []
        assert unless(again, lambda result: result.is_unchanged) == {}
    assert trees.cluster.kubectl("get", "leases", "-n", trees.ns, "-oname").split() == [
        "lease.coordination.k8s.io/salt-app.group-part"
    ]


READS = {
    "exists": ["ConfigMap", "one"],
    "get_object": ["v1", "ConfigMap", "one", "default"],
    "show_configmap": ["one"],
    "configmaps": [],
    "list_objects": ["widgets"],
    "api_resources": [],
    "events": [],
    "status": ["Deployment", "web"],
    "can_i": ["get", "pods"],
    "apps": [],
    "helm_releases": [],
    "helm_history": ["shop"],
    "delete_configmap": ["one"],
    "logs": ["web"],
    "drain": ["node"],
    "ping": [],
}
