"""A partial state learns from Salt which other states its run has."""

import json

import pytest

from tests.harness.minion import declared
from tests.objects import container_of, deployment, writes


class Vendor:
    """Objects that another tool has made, and states about them."""

    def __init__(self, minion, cluster, ns):
        self.minion, self.cluster, self.ns = minion, cluster, ns

    def ships(self, manifest):
        flags = ("--server-side", "--field-manager=vendor", "-n", self.ns)
        self.cluster.kubectl("apply", *flags, "-f", "-", stdin=manifest)

    def get(self, kind="deployment", name="web"):
        return self.cluster.get(kind, name, self.ns)

    def env(self):
        return container_of(self.get()).get("env")

    def declare(self, function, **arguments):
        if "_data_" in function or function == "secret_generated":
            given = {"object": "one"}
        else:
            given = {"kind": "deploy", "object": "web"}
        given |= {"namespace": self.ns} | arguments
        return declared(f"kubernetes.{function}", **given)

    def state(self, function, state_id="mine", test=False, **arguments):
        return self.minion.sls({state_id: self.declare(function, **arguments)}, test=test)[state_id]

    def change(self, function, **arguments):
        """Preview a change, make it, and see that it is made once."""
        with self.cluster.requests() as requests:
            preview = self.state(function, test=True, **arguments)
        assert (preview.result, writes(requests)) == (None, []), preview.comment
        result = self.state(function, **arguments)
        assert result.result is True, result.comment
        ((key, predicted),) = preview.changes.items()
        assert result.changes == {"applied": {key: "updated\n" + predicted["diff"]}}
        with self.cluster.requests() as requests:
            assert self.state(function, **arguments).is_unchanged
        assert writes(requests) == []
        return result


@pytest.fixture
def vendor(minion, cluster, ns):
    made = Vendor(minion, cluster, ns)
    made.ships(deployment(env=[{"name": "B", "value": "b"}, {"name": "A", "value": "a"}]))
    return made


def test_renamed_state_takes_over_but_a_rival_conflicts(vendor):
    vendor.change("env_present", state_id="old", env={"X": "1", "Y": "1"})
    assert vendor.state("env_present", state_id="new", env={"X": "1", "Y": "1"}).is_unchanged
    vendor.change("env_present", state_id="new", env={"X": "2"})
    assert [each["name"] for each in vendor.env()] == ["B", "A", "X"]
    assert "salt/env_present/old" not in json.dumps(vendor.get())

    both = {
        "rival": vendor.declare("env_present", env={"X": "3"}),
        "new": vendor.declare("env_present", env={"X": "2"}),
    }
    results = vendor.minion.sls(both)
    assert 'owned by "salt/env_present/new"' in results["rival"].comment
    assert results["new"].is_unchanged
