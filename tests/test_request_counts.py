"""What converging costs the API server. Times are in the benchmarks."""

import json
import threading
import time
from collections import Counter

from tests import fleet
from tests.harness.faults import forward
from tests.objects import configmap, container_of, deployment


def verbs(requests):
    return Counter("dry run" if "dryRun=All" in uri else verb for verb, uri in requests)


def test_500_objects_cost_two_requests_each_once_and_then_five_in_all(minion, cluster, ns):
    made = fleet.mix(500)
    reads = {"get": 2, "list": 3}  # the kinds of v1 and apps/v1, and the objects of each kind
    with cluster.requests() as requests:
        assert len(minion.present(made, namespace=ns).changes["applied"]) == 500
    assert verbs(requests) == reads | {"dry run": 500, "patch": 500}

    for test in (True, False):
        with cluster.requests() as requests:
            assert minion.present(made, namespace=ns, test=test).is_unchanged
        assert verbs(requests) == reads

    cluster.kubectl("set", "resources", "deployment/web-7", "--requests=cpu=501m", "-n", ns)
    with cluster.requests() as requests:
        mended = minion.present(made, namespace=ns, force_conflicts=True)
    assert list(mended.changes["applied"]) == [f"apps/v1/Deployment/{ns}/web-7"]
    assert verbs(requests)["patch"] == 1


def test_unchanged_typed_state_costs_one_request(minion, cluster, ns):
    text = "#!json\n" + json.dumps(fleet.typed_states(fleet.mix(20), ns))
    assert all(each.result and each.changes for each in minion.sls(text).values())
    for test in (True, False):
        with cluster.requests() as requests:
            assert all(each.is_unchanged for each in minion.sls(text, test=test).values())
        assert verbs(requests) == {"get": 20 + 2}  # with the kinds of v1 and apps/v1


def test_first_call_is_one_request(minion, cluster):
    with cluster.requests() as requests:
        assert "default" in minion.call("kubernetes.namespaces")
    assert verbs(requests) == {"list": 1}


def test_usual_rewritings_cost_no_dry_run(minion, cluster, ns):
    own_name = {"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}
    made = deployment(env=[own_name, {"name": "EMPTY", "value": ""}], stdin=False)
    container_of(made)["resources"] = {"limits": {"cpu": 1, "memory": "1024Mi"}}
    minion.present(made, namespace=ns)
    with cluster.requests() as requests:
        assert minion.present(made, namespace=ns).is_unchanged
    assert verbs(requests) == {"get": 2}


def test_few_objects_among_many_read_a_bounded_page(minion, cluster, ns):
    ours = [configmap(f"z{n}") for n in range(20)]
    minion.present([configmap(f"a{n}") for n in range(120)] + ours, namespace=ns)
    with cluster.requests() as requests:
        assert minion.present(ours, namespace=ns).is_unchanged
    assert verbs(requests) == {"list": 1, "get": 1 + 20}
    assert "limit=110&" in dict(requests)["list"]


def test_no_more_than_16_requests_are_in_flight(minion, proxy, ns):
    held, crowds, lock = set(), [], threading.Lock()

    def hold(exchange):
        with lock:
            held.add(exchange)
            crowds.append(len(held))
        time.sleep(0.1)
        with lock:
            held.remove(exchange)
        forward(exchange)

    made = [configmap(f"c{n}") for n in range(60)]
    with proxy.following(lambda _: hold):
        result = minion.present(made, namespace=ns, host=proxy.url)
    assert len(result.changes["applied"]) == 60
    assert 1 < max(crowds) <= 16
