"""States that own a part of somebody else's object."""

import base64
import json

import pytest

from tests.harness import webhook
from tests.harness.node import IMAGE
from tests.objects import (
    configmap,
    container_of,
    crd,
    deployment,
    make,
    secret,
    widget,
    writes,
)

FROM_SECRET = {"secretKeyRef": {"name": "db", "key": "password"}}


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
        return {f"kubernetes.{function}": [{key: value} for key, value in given.items()]}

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


@pytest.mark.parametrize("field", ["labels", "annotations"])
def test_keys_come_and_go_and_those_of_others_stay(vendor, field):
    def keys():
        return vendor.get()["spec"]["template"]["metadata"][field].keys() - {"app"}

    present, absent, where = f"{field}_present", f"{field}_absent", {"pod_template": True}
    vendor.change(present, **where, **{field: {"a.example.com/x": 1, "dropped": ""}})
    vendor.change(present, state_id="theirs", **where, **{field: {"theirs": "1", "doomed": "1"}})
    vendor.change(present, **where, **{field: {"a.example.com/x": 1}})
    assert keys() == {"a.example.com/x", "theirs", "doomed"}
    vendor.change(absent, **where, **{field: ["doomed", "never-there"]})
    assert vendor.state(absent, **where, **{field: []}).is_unchanged
    vendor.change(absent, **where)
    assert keys() == {"theirs"}


def test_label_on_a_namespace_by_the_states_name(vendor):
    sls = {vendor.ns: {"kubernetes.labels_present": [{"kind": "ns"}, {"labels": {"team": "x"}}]}}
    assert vendor.minion.sls(sls)[vendor.ns].changes
    assert vendor.get("namespace", vendor.ns)["metadata"]["labels"]["team"] == "x"
    sls = {"undo": {"kubernetes.labels_absent": [{"kind": "Namespace"}, {"name": vendor.ns}]}}
    assert vendor.minion.sls(sls)["undo"].is_unchanged
    sls["undo"]["kubernetes.labels_absent"].append({"object": vendor.ns})
    assert vendor.minion.sls(sls)["undo"].changes


def test_conflict_names_the_owner_and_can_be_forced(vendor):
    for test in (True, False):
        refused = vendor.state("env_present", env={"A": "mine"}, test=test)
        assert refused.result is False
        assert 'env[name="A"].value is owned by "vendor"; set force_conflicts' in refused.comment
    vendor.change("env_present", env={"A": "mine"}, force_conflicts=True)


def test_variables_keep_their_order_and_shared_ones_outlast_the_state(vendor):
    before = vendor.get()["spec"]
    assert vendor.state("env_present", env={"A": "a", "B": "b"}).is_unchanged
    vendor.change("env_present", env={"N": {"valueFrom": FROM_SECRET}, "A": "a", "EMPTY": ""})
    assert [each["name"] for each in vendor.env()] == ["B", "A", "N", "EMPTY"]
    (warning,) = vendor.change("env_absent").warnings
    assert '[name="A"].value is owned by "vendor" too' in warning
    assert vendor.get()["spec"] == before
    vendor.change("env_absent", env=["B"])
    assert vendor.env() == [{"name": "A", "value": "a"}]


def test_variable_changes_its_kind_of_source_in_one_rollout(vendor):
    assert 'owned by "vendor"' in vendor.state("env_present", env={"A": FROM_SECRET}).comment
    generation = vendor.get()["metadata"]["generation"]
    vendor.change("env_present", env={"A": FROM_SECRET, "C": 3}, force_conflicts=True)
    assert vendor.get()["metadata"]["generation"] == generation + 1
    assert vendor.env()[1] == {"name": "A", "valueFrom": FROM_SECRET}
    vendor.change("env_present", env={"A": "plain"})
    assert vendor.env()[1:] == [{"name": "A", "value": "plain"}]


def test_container_must_exist_and_be_named_among_several(vendor):
    web = deployment()
    web["spec"]["template"]["spec"]["containers"].append({"name": "side", "image": IMAGE})
    web["spec"]["template"]["spec"]["initContainers"] = [{"name": "setup", "image": IMAGE}]
    vendor.ships(web)
    assert "one of main, side" in vendor.state("env_present", env={"A": 1}).comment
    for function in ("env_present", "env_absent"):
        missed = vendor.state(function, env={"A": 1}, container="mian")
        assert "no container 'mian', only main, side" in missed.comment
    vendor.change("env_present", env={"A": 1}, init_container="setup")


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


def test_states_of_separate_runs_share_a_container(vendor):
    vendor.change("env_present", env={"X": "1"})
    vendor.change("env_present", state_id="theirs", env={"Y": "1"}, container="main")
    with vendor.cluster.requests() as requests:
        assert vendor.state("env_present", env={"X": "1"}).is_unchanged
    assert writes(requests) == []


def test_part_of_what_salts_own_command_made_is_given_up_without_harm(vendor, minion):
    minion.call("kubernetes.create_deployment", "made", vendor.ns, {}, deployment()["spec"])
    before = vendor.get(name="made")["spec"]
    vendor.change("env_present", object="made", env={"X": "1"}, field_manager="chosen")
    assert vendor.state("env_absent", object="made").is_unchanged
    vendor.change("env_absent", object="made", field_manager="chosen")
    assert vendor.get(name="made")["spec"] == before


def test_data_of_a_configmap_and_a_secret(vendor):
    vendor.ships(configmap(theirs="1"))
    vendor.ships(make("v1", "Secret", "one", data={"theirs": "dGhlaXJzLTQ3MTE="}))
    vendor.change("configmap_data_present", data={"app.conf": "a\nb\n", "port": 80})
    assert vendor.get("cm", "one")["data"] == {"theirs": "1", "app.conf": "a\nb\n", "port": "80"}
    vendor.change("configmap_data_absent", keys=["app.conf"])
    results = [vendor.change("secret_data_present", data={"mine": "dGV4dA==-4711"})]
    assert base64.b64decode(vendor.get("secret", "one")["data"]["mine"]) == b"dGV4dA==-4711"
    results.append(vendor.state("secret_data_present", data={"theirs": "mine-4711"}))
    assert results[-1].result is False
    results.append(vendor.change("secret_data_absent", data="theirs"))
    results.append(vendor.change("secret_data_absent"))
    assert "4711" not in str(results)
    assert "data" not in vendor.get("secret", "one")


def test_any_fields(vendor, fresh):
    limits = {"name": "main", "resources": {"limits": {"cpu": 0.5}}}
    part = {"spec": {"minReadySeconds": 3, "template": {"spec": {"containers": [limits]}}}}
    vendor.change("fields_present", fields=part)
    assert container_of(vendor.get())["resources"] == {"limits": {"cpu": "500m"}}
    vendor.change("fields_absent", fields=["spec.minReadySeconds"])
    vendor.change("fields_absent", fields=part)
    assert container_of(vendor.get())["resources"] == {}

    vendor.minion.present(crd(fresh, size={"type": "integer"}, big={"type": "integer"}))
    vendor.ships(widget(fresh))
    target = {"kind": f"widgets.{fresh}.example.com", "object": "one"}
    vendor.change("fields_present", fields={"spec": {"big": 2**53 + 1}}, **target)
    assert vendor.get(target["kind"], "one")["spec"] == {"size": 1, "big": 2**53 + 1}


@pytest.mark.parametrize(
    ("function", "arguments", "fragment"),
    [
        ("fields_present", {"fields": {"metadata": {"name": "other"}}}, "must not change"),
        ("fields_present", {"fields": {"status": {"replicas": 1}}}, "its status"),
        ("fields_present", {"fields": {"spec": {"replcas": 1}}}, "replcas"),
        ("fields_absent", {"fields": ["metadata"]}, "cannot be removed"),
        ("labels_present", {"labels": {"version": 1.10}}, "put it in quotes"),
        ("labels_present", {"labels": {}, "kind": "deploymnt"}, "did you mean Deployment"),
        ("labels_present", {"labels": {}, "object": None}, "must not be None"),
        ("labels_absent", {"labels": "a,b"}, "must be a list"),
        ("labels_absent", {"labels": None}, "must not be None"),
        ("labels_absent", {"which": ["a"]}, "no argument 'which'"),
        ("env_present", {"env": {"A": {"valueFrom": {}}}}, "names no source"),
    ],
)
def test_bad_input_is_refused(vendor, function, arguments, fragment):
    result = vendor.state(function, test=True, **arguments)
    assert (result.result, fragment in result.comment) == (False, True), result.comment


def test_missing_object_is_never_created(vendor):
    for missing in ({"object": "missing"}, {"kind": "gadgets.example.com"}):
        assert (
            vendor.state("labels_present", labels={"a": "b"}, test=True, **missing).result is None
        )
        assert vendor.state("labels_present", labels={"a": "b"}, **missing).result is False
        assert vendor.state("labels_absent", **missing).is_unchanged
    assert vendor.get(name="missing") is None


def test_object_that_goes_between_the_check_and_the_write_is_not_created(vendor, cluster, ns):
    vendor.ships(configmap())

    def delete_it(request):
        if request["dryRun"] and request["operation"] == "UPDATE":
            cluster.kubectl("delete", "configmap", "one", "-n", ns)

    with webhook.installed(cluster, ns, delete_it):
        result = vendor.state("configmap_data_present", data={"mine": "1"})
    assert (result.result, result.comment) == (False, f"ConfigMap {ns}/one: not found")
    assert vendor.get("configmap", "one") is None


def test_generated_values_are_made_once_and_never_shown(vendor, cluster, fresh):
    def values():
        return {k: base64.b64decode(v) for k, v in vendor.get("secret", "one")["data"].items()}

    with cluster.requests() as requests:
        assert vendor.state("secret_generated", keys=["a", "b"], test=True).result is None
    assert writes(requests) == []
    results = [vendor.state("secret_generated", keys=["a", "b"])]
    first = values()
    assert (len(first["a"]), first["a"].isalnum(), first["a"] != first["b"]) == (32, True, True)
    results.append(vendor.change("secret_generated", state_id="new", keys=["b", "c"], length=12))
    assert values() == first | {"c": values()["c"][:12]}
    assert not [value for value in values().values() if value.decode() in str(results)]

    rotation = {"old": vendor.declare("secret_data_absent", keys="b")}
    rotation["new"] = vendor.declare("secret_generated", keys="b")
    assert vendor.minion.sls(rotation, test=True)["new"].result is None

    sls = {
        fresh: {"kubernetes.manifest_present": [{"manifest": make("v1", "Namespace", fresh)}]},
        "db": vendor.declare("secret_generated", keys="a", namespace=fresh),
    }
    assert vendor.minion.sls(sls, test=True)["db"].result is None
    assert vendor.state("secret_generated", keys="a", namespace=fresh, test=True).result is False


def test_value_that_a_rival_generates_meanwhile_stays(vendor, cluster, ns):
    rivals = [secret(key="the-rivals")]

    def race(_):
        if rivals:
            cluster.kubectl("create", "-n", ns, "-f", "-", stdin=rivals.pop())

    with webhook.installed(cluster, ns, race):
        assert vendor.state("secret_generated", keys=["key"]).is_unchanged
    assert base64.b64decode(vendor.get("secret", "one")["data"]["key"]) == b"the-rivals"


def test_fields_absent_takes_back_what_fields_present_gave_and_no_more(vendor):
    web = deployment(ports=[{"containerPort": 80}], env=[{"name": n, "value": n} for n in "BA"])
    web["metadata"]["finalizers"] = ["example.com/vendor"]
    vendor.ships(web)
    before = vendor.get()["spec"]

    def in_main(**fields):
        return {"spec": {"template": {"spec": {"containers": [{"name": "main", **fields}]}}}}

    reordered = in_main(env=[{"name": n, "value": n} for n in "AB"])
    assert vendor.state("fields_present", state_id="same", fields=reordered).is_unchanged
    part = in_main(ports=[{"containerPort": 9090}], env=[{"name": "X", "value": "1"}])
    part["metadata"] = {"finalizers": ["example.com/mine"]}
    vendor.change("fields_present", fields=part)
    vendor.change("fields_absent", fields=part)
    assert vendor.get()["spec"] == before
    assert vendor.get()["metadata"]["finalizers"] == ["example.com/vendor"]

    vendor.ships(secret(theirs="1"))
    part = {"kind": "secret", "object": "one", "fields": {"stringData": {"mine": "2"}}}
    vendor.change("fields_present", **part)
    vendor.change("fields_absent", **part)
    assert vendor.get("secret", "one")["data"].keys() == {"theirs"}


def test_states_of_a_run_never_erase_each_other(vendor):
    sls = {
        "web": vendor.declare("env_present", env={"KEEP": 1}),
        "debug": vendor.declare("env_absent", name="web"),
        "label": vendor.declare("labels_present", labels={"a": "b"}, field_manager="shared"),
        "second": vendor.declare("env_present", env={"X": 1}, field_manager="shared"),
    }
    assert "each would erase the other" in vendor.minion.sls(sls)["second"].comment
    assert not any(each.changes for each in vendor.minion.sls(sls).values())
    assert vendor.env()[2:] == [{"name": "KEEP", "value": "1"}]


def test_preview_of_a_removal_is_undecided_after_a_state_that_would_add_the_key(minion, ns):
    minion.present(configmap(), namespace=ns)
    text = f"""
        one:
          kubernetes.configmap_present:
            - namespace: {ns}
            - data: {{key: value, late: x}}
        part:
          kubernetes.configmap_data_absent:
            - object: one
            - namespace: {ns}
            - keys: [late]
    """
    assert minion.sls(text, test=True)["part"].result is None
    assert minion.sls(text)["part"].changes
