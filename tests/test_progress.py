"""What a master and a minion's log hear of a wait."""

import json

import salt.config
import salt.utils.event

from tests.harness import site
from tests.objects import make


def test_progress_reaches_the_event_bus_and_the_log(cluster, ns, tmp_path):
    service = make("v1", "Service", "it", spec={"type": "LoadBalancer", "ports": [{"port": 80}]})
    arguments = [{"manifest": service}, {"namespace": ns}, {"wait": True}, {"timeout": 2}]
    (tmp_path / "lb.sls").write_text(json.dumps({"lb": {"kubernetes.manifest_present": arguments}}))
    with site.start(
        cluster.kubeconfig, tmp_path, site.write_pillar(tmp_path / "pillar")
    ) as started:
        options = salt.config.master_config(str(started.home / "master/master"))
        with salt.utils.event.get_master_event(options, options["sock_dir"]) as bus:
            status, _ = started.job(site.MINION, "state.apply", "lb")
            event = bus.get_event(wait=30, tag="salt/kubernetes/progress")
        assert status == 1
        assert event["id"] == site.MINION
        assert (event["data"]["state"], event["data"]["pending"]) == ("lb", 1)
        assert event["data"]["objects"] == {f"v1/Service/{ns}/it": "it has no address yet"}
        assert started.log().count(f"Service {ns}/it, after ") == 1
