"""States that follow one another share their reads, until Salt runs anything else."""

import json
import shlex
from pathlib import Path

import pytest

from tests import fleet
from tests.harness.cluster import PROGRAMS
from tests.harness.minion import Minion, declared
from tests.objects import configmap


class Row:
    """Converged ConfigMaps: six with a state each, and "last", which a command can edit."""

    def __init__(self, minion, cluster, proxy, ns):
        self.minion, self.cluster, self.ns = minion, cluster, ns
        self.requests = []
        proxy.rule = self.requests.append
        self.kubeconfig = cluster.write(
            f"{ns}.kubeconfig",
            clusters=[{"name": "test", "cluster": {"server": proxy.url}}],
            contexts=[{"name": "test", "context": {"cluster": "test"}}],
        )
        patch = ("patch", "configmap", "last", "-n", ns, "-p", '{"data": {"value": "edited"}}')
        kubectl = (str(PROGRAMS / "kubectl"), f"--kubeconfig={cluster.admin}")
        self.edit = shlex.join([*kubectl, f"--cache-dir={cluster.home / 'kubectl-cache'}", *patch])
        self.url = f"{proxy.url}/api/v1/namespaces/{ns}/configmaps/last"
        self.first = {name: self.typed() for name in "abcdef"}
        self.run(self.first | {"last": self.typed()})
        self.requests.clear()

    def ours(self, function, **arguments):
        given = {"namespace": self.ns, "kubeconfig": self.kubeconfig, "context": "test"}
        return declared(f"kubernetes.{function}", **given, **arguments)

    def typed(self, **arguments):
        return self.ours("configmap_present", **{"data": {"value": "declared"}} | arguments)

    def templated(self, prefix, engine="jinja"):
        text = prefix + json.dumps(configmap("last", value="declared"))
        source = self.minion.write("last.tpl", text)
        return self.ours("configmap_present", source=source, template=engine)

    def run(self, states):
        return self.minion.sls("#!json\n" + json.dumps(states))

    @property
    def has_listed(self):
        return any("/configmaps?" in each.uri for each in self.requests)

    @property
    def has_read_last(self):
        return any("/configmaps/last" in each.uri for each in self.requests)

    @property
    def value(self):
        return self.cluster.get("configmap", "last", self.ns)["data"]["value"]


@pytest.fixture
def row(minion, cluster, proxy, ns):
    return Row(minion, cluster, proxy, ns)


def test_converged_states_cost_a_few_requests(row):
    states = fleet.typed_states(fleet.mix(50), row.ns)
    for declaration in states.values():
        (arguments,) = declaration.values()
        arguments.append({"kubeconfig": row.kubeconfig, "context": "test"})
    row.run(states)
    row.requests.clear()
    returned = row.minion.call("state.apply", "under_test").values()
    assert all(each["result"] and not each["changes"] for each in returned)
    # A slow machine lists again when 2 s are over.
    assert len(row.requests) <= 10 * (1 + sum(each["duration"] for each in returned) // 1000)


def slot(row):
    script = row.minion.write("edit.sh", f"#!/bin/sh\n{row.edit} >/dev/null; printf declared")
    return {"last": row.typed(data={"value": f"__slot__:salt:cmd.script({script}).stdout"})}


EDITS = {
    "a state": lambda row: {"edit": declared("cmd.run", name=row.edit), "last": row.typed()},
    "a required state": lambda row: {
        "last": row.typed(require=[{"cmd": "edit"}]),
        "edit": declared("cmd.run", name=row.edit),
    },
    "onlyif": lambda row: {"last": row.typed(onlyif=row.edit)},
    "unless": lambda row: {"last": row.typed(unless=f"{row.edit}; false")},
    "unless that skips": lambda row: {"g": row.typed(unless=row.edit), "last": row.typed()},
    "check_cmd": lambda row: {"f": row.typed(check_cmd=[row.edit]), "last": row.typed()},
    "a slot": slot,
    "a template": lambda row: {
        "last": row.templated("{% do salt['cmd.run'](" + json.dumps(row.edit) + ") %}")
    },
    "a template's request": lambda row: {
        "last": row.templated("{% set _ = '" + row.url + "'|http_query(method='DELETE') %}")
    },
    "a template with dots": lambda row: {
        "last": row.templated("{% set _ = salt.cmd.run(" + json.dumps(row.edit) + ") %}")
    },
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_between_two_states_is_seen(row, edit):
    last = row.run(row.first | edit(row))["last"]
    assert row.has_listed
    assert last.result is True
    assert last.changes
    assert row.value == "declared"


def test_a_template_that_only_reads_pillar_shares(row):
    results = row.run(row.first | {"last": row.templated("{% do salt['pillar.get']('db') %}")})
    assert results["last"].is_unchanged
    assert row.has_listed
    assert not row.has_read_last


def test_the_list_is_bounded_in_a_crowded_namespace(row):
    row.minion.present([configmap(f"{number}-other") for number in range(100)], namespace=row.ns)
    assert all(result.is_unchanged for result in row.run(row.first).values())
    lists = [each.uri for each in row.requests if "/configmaps?" in each.uri]
    assert lists
    assert all(f"limit={3 * len(row.first) + 50}&" in uri for uri in lists)


def test_a_user_who_may_not_list_reads_singly(row, cluster, ns):
    cluster.kubectl("create", "role", "-n", ns, "getter", "--verb=get", "--resource=configmaps")
    cluster.kubectl("create", "rolebinding", "-n", ns, "it", "--role=getter", f"--user={ns}")
    row.kubeconfig = cluster.kubeconfig_for(ns)
    results = row.run({name: row.typed() for name in row.first})
    assert all(result.is_unchanged and not result.warnings for result in results.values())


def test_nothing_is_shared_beside_a_parallel_state(row, tmp_path):
    done = tmp_path / "done"
    wait = f"until [ -e {done} ]; do sleep 0.05; done"
    beside = {"beside": declared("cmd.run", name=wait, parallel=True, timeout=60)}
    results = row.run(beside | row.first | {"end": declared("file.touch", name=str(done))})
    assert all(results[name].is_unchanged for name in row.first)
    assert not row.has_listed


def test_the_next_run_of_a_job_reads_anew(row):
    with row.minion.job() as functions:
        functions["kubernetes.namespaces"]()  # whose bridge the runs inherit
        functions["state.apply"]("under_test")
        functions["cmd.run"](row.edit)
        returned = functions["state.apply"]("under_test").values()
    assert [each["__id__"] for each in returned if each["changes"]] == ["last"]


def test_a_kubeconfig_that_an_earlier_state_has_rewritten_is_used(row, cluster):
    other = Path(cluster.kubeconfig_for(f"nobody-{row.ns}")).read_text()
    rewrite = declared("file.managed", name=row.kubeconfig, contents=other)
    results = row.run(row.first | {"rewrite": rewrite, "last": row.typed()})
    assert results["last"].result is False
    assert f"nobody-{row.ns}" in results["last"].comment


def test_a_state_after_reload_pillar_has_the_new_settings(cluster, ns, tmp_path):
    minion, chosen = Minion(tmp_path), tmp_path / "chosen"
    chosen.write_text(cluster.kubeconfig)
    read = "{{ salt['file.read']('" + str(chosen) + "') }}"
    minion.write("data.sls", f"kubernetes.context: test\nkubernetes.kubeconfig: {read}", "pillar")
    given = {"namespace": ns, "data": {"a": "b"}}
    states = {
        "switch": declared("file.managed", name=str(chosen), contents=cluster.kubeconfig_for(ns)),
        "first": declared("kubernetes.configmap_present", reload_pillar=True, **given),
        "second": declared("kubernetes.configmap_present", **given),
    }
    minion.write("reload.sls", states)
    returned = json.loads(minion.salt_call("--out=json", "state.apply", "reload").stdout)["local"]
    first, second = (each for each in returned.values() if each["__id__"] != "switch")
    assert (first["result"], second["result"]) == (True, False)
    assert f'"{ns}" cannot' in second["comment"]
