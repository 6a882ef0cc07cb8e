"""What a master and a minion's log hear of a wait, a deploy and the mine."""

import json

import pytest
import salt.config
import salt.utils.event

from tests.harness import site
from tests.harness.minion import declared
from tests.objects import job, make, secret


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.fixture(scope="module")
def started(cluster, files):
    with site.start(cluster.kubeconfig, files, site.write_pillar(files / "pillar")) as running:
        yield running


@pytest.fixture
def bus(started):
    options = salt.config.master_config(str(started.home / "master/master"))
    with salt.utils.event.get_master_event(options, options["sock_dir"]) as listening:
        yield listening


@pytest.fixture
def run_state(started, files):
    def run(name, function, **arguments):
        state = declared(f"kubernetes.{function}", **arguments)
        (files / "it.sls").write_text(json.dumps({name: state}))
        return started.job(site.MINION, "state.apply", "it")[0]

    return run


def test_progress_reaches_the_event_bus_and_the_log(started, bus, run_state, ns):
    service = make("v1", "Service", "it", spec={"type": "LoadBalancer", "ports": [{"port": 80}]})
    arguments = {"manifest": service, "namespace": ns, "wait": True, "timeout": 2}
    assert run_state("lb", "manifest_present", **arguments) == 1
    event = bus.get_event(wait=30, tag="salt/kubernetes/progress")
    assert event["id"] == site.MINION
    assert (event["data"]["state"], event["data"]["pending"]) == ("lb", 1)
    assert event["data"]["objects"] == {f"v1/Service/{ns}/it": "it has no address yet"}
    assert started.log().count(f"Service {ns}/it, after ") == 1


def test_logs_of_a_deploy_reach_the_event_bus_without_secrets(bus, run_state, ns, needs_node):
    talker = job("echo migrating with $key")
    pod = talker["spec"]["template"]
    pod["metadata"] = {"annotations": {"kapp.k14s.io/deploy-logs": ""}}
    pod["spec"]["containers"][0]["envFrom"] = [{"secretRef": {"name": "one"}}]
    objects = [secret(key="password-4711"), talker]
    assert run_state("shop", "app_present", manifest=objects, namespace=ns) == 0
    data = bus.get_event(wait=30, tag="salt/kubernetes/log")["data"]
    assert (data["state"], data["container"]) == ("shop", "main")
    assert data["lines"] == ["migrating with <hidden>"]


def test_a_value_reaches_the_mine(started, cluster):
    address = cluster.get("service", "kubernetes", "default")["spec"]["clusterIP"]
    query = ("kind=svc", "label_selector=component=apiserver", "jsonpath=.spec.clusterIP")
    started.job(site.MINION, "mine.send", "api", "mine_function=kubernetes.list_objects", *query)
    _, returns = started.job(site.MINION, "mine.get", site.MINION, "api")
    assert returns[site.MINION] == {site.MINION: [address]}
