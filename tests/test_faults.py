"""Every state behind a faulty proxy. What Salt reports is held against the cluster."""

import pytest
from salt.exceptions import CommandExecutionError

from tests.every_state import Trees
from tests.harness import faults
from tests.harness.faults import always, cut, first_try, is_write, lost, page, reset, status
from tests.harness.processes import free_port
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


@pytest.mark.parametrize("outage", OUTAGES)
def test_no_state_takes_an_outage_for_success_or_absence(minion, cluster, proxy, outage):
    trees = Trees(minion, cluster, "none")
    settings = {"host": proxy.url, "request_timeout": 0.05, "skip_unreachable": True}
    with proxy.following(always(OUTAGES[outage])):
        for tree in (trees.making, trees.undoing):
            results = trees.run(tree, **settings)
            assert unless(results, lambda each: (each.result, each.changes) == (False, {})) == {}
            assert unless(results, lambda each: proxy.url in each.comment) == {}
            assert unless(results, lambda each: each.comment.count("\n") < 3) == {}
    assert proxy.writes == []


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


@pytest.mark.parametrize("outage", OUTAGES)
def test_no_function_takes_an_outage_for_an_answer(minion, proxy, outage):
    with proxy.following(always(OUTAGES[outage])), minion.job() as functions:
        for name, arguments in READS.items():
            if (name, outage) == ("logs", "empty JSON"):
                continue  # a log may hold anything
            with pytest.raises(CommandExecutionError, match=proxy.url):
                functions[f"kubernetes.{name}"](*arguments, host=proxy.url, request_timeout=0.05)


def test_outage_that_spares_discovery_is_no_absence_either(trees, proxy):
    def is_about_objects(request):
        return request.path.count("/") > (2 if request.path.startswith("/api/") else 3)

    with proxy.following(always(page(404), is_about_objects)):
        results = trees.run(trees.undoing, host=proxy.url, request_timeout=0.2)
    assert unless(results, lambda each: (each.result, each.changes) == (False, {})) == {}


def test_skip_unreachable_passes_every_state_of_a_cluster_that_is_gone(minion, cluster):
    trees, gone = Trees(minion, cluster, "none"), f"https://127.0.0.1:{free_port()}"
    warning = (
        f"Skipped, as skip_unreachable is set: cannot reach {gone}: connection refused;"
        " check the address, the network and any proxy"
    )
    for tree in (trees.making, trees.undoing):
        results = trees.run(tree, host=gone, skip_unreachable=True)
        assert unless(results, lambda each: each.is_unchanged and each.warnings == [warning]) == {}
    with pytest.raises(CommandExecutionError, match="connection refused"):
        minion.call("kubernetes.exists", "Pod", "x", host=gone, skip_unreachable=True)
    assert minion.present("not: [yaml", host=gone, skip_unreachable=True).result is False


def test_skip_unreachable_does_not_excuse_a_cluster_that_the_job_has_reached(minion, cluster):
    with minion.job() as functions:
        with faults.proxy_to(cluster) as proxy:
            functions["kubernetes.ping"](host=proxy.url)
        given = {"host": proxy.url, "skip_unreachable": True, "request_timeout": 0.2}
        state = ["configmap_absent", *({key: value} for key, value in given.items())]
        (result,) = functions["state.high"]({"x": {"kubernetes": state}}).values()
    assert result["result"] is False
    assert "connection refused" in result["comment"]


def test_silence_ends_every_state_that_has_a_timeout(minion, cluster, proxy):
    trees = Trees(minion, cluster, "none")
    chosen = ["configmap", "manifest", "app", "helm_release", "labels", "ready"]
    tree = {name: trees.making[name] for name in chosen}
    with proxy.following(always(faults.silence)):
        results = trees.run(tree, host=proxy.url, timeout=0.1, request_timeout=3600, parallel=True)
    assert unless(results, lambda each: f"{proxy.url} has not answered" in each.comment) == {}
