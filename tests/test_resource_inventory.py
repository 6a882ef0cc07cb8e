"""From a pillar block to IDs and grains, through the hooks in Salt's own loader."""

import json
import logging
import socket

import pytest
import salt.config
import salt.loader
import salt.loader.context
from salt.exceptions import CommandExecutionError

from saltext.k8s_bridge.targeting import SHOWN, inventory
from tests import objects
from tests.harness.minion import Minion
from tests.harness.processes import free_port, wait_until
from tests.targets import block


class Hooks:
    """The resource type's hooks, as Salt calls them while a minion registers."""

    def __init__(self, home):
        self.opts = dict(salt.config.minion_config(str(home / "minion")))
        self.opts |= {"grains": {}}

    def discover(self, settings=None, **keys):
        """Return the grains by ID."""
        self.opts["pillar"] = block(**keys)
        opts = self.opts | (settings or {})
        opts[SHOWN] = [each.id for each in inventory.refresh(opts).resources]
        self.loader = salt.loader.resource(opts, context={})
        return {name: self.of(name) for name in self.loader["kubernetes.discover"](opts)}

    def of(self, name, hook="grains"):
        token = salt.loader.context.resource_ctxvar.set({"id": name, "type": "kubernetes"})
        try:
            return self.loader[f"kubernetes.{hook}"]()
        finally:
            salt.loader.context.resource_ctxvar.reset(token)


@pytest.fixture
def hooks(minion):
    return Hooks(minion.home)


@pytest.fixture
def create(cluster, ns):
    def create_all(*manifests):
        every = {"apiVersion": "v1", "kind": "List", "items": manifests}
        return cluster.kubectl("create", "-n", ns, "-f", "-", stdin=every)

    return create_all


@pytest.fixture
def logged(caplog):
    def messages(level):
        ours = (record for record in caplog.records if record.name.endswith(".inventory"))
        return [record.getMessage() for record in ours if record.levelno == level]

    return messages


def test_pod_that_is_being_deleted_is_no_target_but_another_kind_is(hooks, cluster, create, ns):
    held = {"name": "held", "finalizers": ["example.com/hold"]}
    cluster.wait_for_account(ns)
    nowhere = {"nodeSelector": {"no": "node"}}
    pods = [objects.pod("new", **nowhere), objects.pod(**nowhere) | {"metadata": held}]
    create(*pods, objects.configmap("held", held))
    cluster.kubectl("delete", "-n", ns, "--wait=false", "pod/held", "configmap/held")
    found = hooks.discover(kinds=["pod", "configmap"], namespaces=[ns])
    assert {f"pod:{ns}:new", f"configmap:{ns}:held"} <= found.keys()
    assert f"pod:{ns}:held" not in found


def test_modes(hooks, cluster, create, ns):
    create(objects.configmap("found", {"labels": {"app": "web"}}), objects.configmap("other"))
    listed = [{"kind": "pod", "namespace": ns, "name": "listed"}, {"kind": "node", "name": "n1"}]
    listed.append({"kind": "ConfigMap", "namespace": ns, "name": "found"})
    search = {"kinds": ["configmap"], "namespaces": [ns], "label_selector": "app=web"}
    found, named = f"configmap:{ns}:found", {f"pod:{ns}:listed", "node:n1"}

    assert set(hooks.discover(**search)) == {found}
    assert set(hooks.discover(mode="discover", resources=listed, **search)) == {found}
    with cluster.requests() as requests:
        assert set(hooks.discover(resources=listed, **search)) == {found, *named}
    assert requests == []
    merged = hooks.discover(mode="merge", resources=listed, **search)
    assert (set(merged), merged[found]["app"]) == ({found, *named}, "web")


def test_block_of_another_minion_makes_no_request(hooks, cluster):
    with cluster.requests() as requests:
        assert hooks.discover(managed_by="another") == {}
    assert requests == []
    assert "namespace:default" in hooks.discover(managed_by="local", kinds=["namespace"])


def test_default_kinds_leave_pods_out(hooks, cluster, create, ns):
    cluster.wait_for_account(ns)
    create(objects.pod(nodeSelector={"no": "node"}), objects.deployment())
    found = hooks.discover(namespaces=[ns])
    assert {f"deployment:{ns}:web", f"namespace:{ns}"} <= set(found)
    assert f"pod:{ns}:one" not in found


def test_custom_kind_by_any_spelling_is_one_resource(hooks, create, ns, fresh, logged):
    gadget = json.dumps([objects.crd(fresh), objects.widget(fresh)])
    crd, one = json.loads(gadget.replace("Widget", "DNSGadget").replace("widget", "dnsgadget"))
    create(crd)
    wait_until(lambda: create(one), "the CRD")
    full = f"dnsgadgets.{fresh}.example.com"
    found = hooks.discover(kinds=["dns_gadget", "DNSGadget", full], namespaces=[ns])
    assert (list(found), logged(logging.ERROR)) == ([f"dns_gadget:{ns}:one"], [])
    (grains,) = hooks.discover(kinds=[full], namespaces=[ns], id_prefix="p-").values()
    assert grains["resource_id"] == f"p-dns_gadget.{fresh}.example.com:{ns}:one"

    create(json.loads(json.dumps(crd).replace(fresh, f"{fresh}b")))
    wait_until(lambda: not hooks.discover(kinds=["dns_gadget"]), "the second CRD")
    assert "'dns_gadget' is ambiguous" in logged(logging.ERROR)[0]


@pytest.mark.parametrize(
    ("keys", "fragment"),
    [
        ({"kinds": ["deploymnet"]}, "'deploymnet' is unknown; did you mean 'deployment'"),
        ({"kinds": ["sprocket"]}, "'sprocket' is unknown"),
        ({"mode": "discovr"}, "not 'discovr'"),
        ({"label_selector": None}, "'label_selector' must not be None"),
        ({"label_selector": ""}, "'label_selector' must not be empty"),
        ({"cluster": "nowhere"}, "alias 'nowhere'"),
        ({"resources": [{"kind": "pdo", "name": "x"}]}, "'pdo' is unknown; did you mean 'pod'"),
    ],
)
def test_slip_is_an_error_that_names_it(hooks, logged, keys, fragment):
    assert hooks.discover(**keys) == {}
    (message,) = logged(logging.ERROR)
    assert fragment in message


@pytest.mark.parametrize(
    ("keys", "fragment"),
    [
        ({"kinds": ["pod"], "namespaces": ["shpo"]}, "matches no object"),
        ({"kinds": ["pod"], "mode": "pillar"}, "this mode ignores 'kinds'"),
    ],
)
def test_empty_inventory_is_not_silent(hooks, logged, keys, fragment):
    assert hooks.discover(**keys) == {}
    (message,) = logged(logging.WARNING)
    assert fragment in message


def test_listing_says_why_there_is_no_resource(tmp_path):
    minion = Minion(tmp_path, pillar=block(namespace="shop"))
    with pytest.raises(CommandExecutionError, match="did you mean 'namespaces'"):
        minion.call("kubernetes.resources")


def test_kind_out_of_reach_is_skipped_with_one_warning(hooks, cluster, create, ns, fresh, logged):
    create(objects.configmap(), objects.secret(key="value"))
    cluster.kubectl("create", "role", "-n", ns, "lister", "--verb=list", "--resource=configmaps")
    cluster.kubectl("create", "rolebinding", "-n", ns, "it", "--role=lister", f"--user={fresh}")
    settings = {"kubernetes.kubeconfig": cluster.kubeconfig_for(fresh)}
    keys = {"kinds": ["secret", "configmap", "no.example.com"], "namespaces": [ns, "default"]}
    for _ in range(2):
        assert f"configmap:{ns}:one" in hooks.discover(settings, **keys)
    skipped = sorted(message.split()[3] for message in logged(logging.WARNING))
    assert skipped == ["configmap", "no.example.com", "secret"]  # the first only in "default"


def test_no_secret_gets_into_a_grain(hooks, cluster, create, ns):
    secret, configmap = objects.secret(key="hunter2"), objects.configmap(key="hunter2")
    secret["metadata"] |= {"labels": {"app": "db"}, "annotations": {"copy": "hunter2"}}
    configmap["metadata"]["annotations"] = {"team": "a", "kapp.k14s.io/original": "hunter2"}
    for each in (secret, configmap):
        cluster.kubectl("apply", "-n", ns, "-f", "-", stdin=each)
    found = hooks.discover(kinds=["secret", "configmap"], namespaces=[ns])
    assert "hunter2" not in str(found)
    assert found[f"secret:{ns}:one"]["label"] == {"app": "db"}
    assert found[f"configmap:{ns}:one"]["annotation"] == {"team": "a"}


def test_long_lists_are_paged(hooks, cluster, create, ns):
    create(*(objects.configmap(f"c{i}", {"labels": {"many": "yes"}}) for i in range(501)))
    with cluster.requests() as requests:
        found = hooks.discover(kinds=["configmap"], namespaces=[ns], label_selector="many")
    assert (len(found), [verb for verb, _ in requests]) == (501, ["list", "list"])


def test_object_that_no_target_could_name_is_skipped(hooks, create, ns, logged):
    create(
        *(objects.make(objects.RBAC, "Role", name) for name in ("a*", "a b", "sys:a", "l" * 250))
    )
    assert list(hooks.discover(kinds=["role"], namespaces=[ns])) == [f"role:{ns}:sys:a"]
    (message,) = logged(logging.WARNING)
    assert message.startswith("3 objects are skipped")


def test_outage_keeps_the_inventory_of_the_same_block_only(hooks, create, ns):
    create(objects.secret(key="value"))
    down = {"kubernetes.kubeconfig": "", "kubernetes.host": f"https://127.0.0.1:{free_port()}"}
    keys = {"kinds": ["secret"], "namespaces": [ns]}
    found = hooks.discover(**keys)
    assert found
    assert hooks.discover(down, **keys) == found
    assert hooks.discover(down, **keys, label_selector="narrower") == {}


def test_lifecycle(hooks, cluster, create, ns):
    create(objects.secret(key="value"))
    (name,) = hooks.discover(kinds=["secret"], namespaces=[ns])
    assert not hooks.loader["kubernetes.initialized"]()
    hooks.loader["kubernetes.init"](hooks.opts)
    assert hooks.loader["kubernetes.initialized"]()
    cluster.kubectl("label", "secret", "-n", ns, "one", "tier=new")
    assert "tier" not in hooks.of(name)
    assert hooks.of(name, "grains_refresh")["tier"] == "new"
    hooks.loader["kubernetes.shutdown"](hooks.opts)
    assert not hooks.loader["kubernetes.initialized"]()


def test_server_that_never_answers_is_given_up_on(hooks, logged):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        host = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert hooks.discover({"kubernetes.kubeconfig": "", "kubernetes.host": host}) == {}
    assert "no full answer in 10s" in logged(logging.ERROR)[0]
