"""The engine kubernetes_watch, the overview and approved plans, with a real master."""

import json
import re

import pytest

from saltext.k8s_bridge.targeting import salt_has_resources
from tests import manual
from tests.harness import bus as buses
from tests.harness import site
from tests.harness.processes import wait_until
from tests.harness.site import MINION, bridges_of
from tests.objects import configmap, secret

NS, SILENT, PASSWORD = "watched", "silent", "in-the-secret"
APP = ("shop", f"namespace={NS}")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "shop/manifests").mkdir(parents=True)
    objects = [configmap("settings", key="value"), secret("db", password=PASSWORD)]
    (folder / "shop/manifests/all.json").write_text(json.dumps(objects))
    reactor = manual.files_of("guides/drift-alerts.md")["reactor/drift.sls"]
    (folder / "drift.sls").write_text(reactor.replace("/var/log", str(folder)))
    (folder / "drift.log").touch()
    state = manual.block_with("reference/plans.md", "kubernetes.app_present")
    (folder / "approved.sls").write_text(state.replace("space: shop", "space: {{ pillar.ns }}"))
    return folder


@pytest.fixture(scope="module")
def salt(cluster, files, tmp_path_factory):
    cluster.create_namespace(NS)
    watch = {"kubernetes_watch": {"namespaces": [NS], "heal": [f"{NS}/shop"]}}
    clusters = {"down": {"host": "https://127.0.0.1:1"}}
    minions = {MINION: {"engines": [watch], "kubernetes.clusters": clusters}}
    master = {"reactor": [{"salt/kubernetes/drift/*": [str(files / "drift.sls")]}]}
    pillar = site.write_pillar(tmp_path_factory.mktemp("pillar"))
    with site.start(cluster.kubeconfig, files, pillar, minions, master) as started:
        deployed = started.job(
            MINION, "kubernetes.deploy_app", *APP, "source=salt://shop/manifests"
        )
        assert deployed[0] == 0, deployed
        yield started


def test_edit_is_reported_and_healed_also_after_the_bridge_is_killed(salt, cluster, files):
    path = f"/api/v1/namespaces/{NS}/secrets/db"
    with buses.of(salt) as bus:
        cluster.merge_patch(path, {"stringData": {"password": "typed-by-hand"}})
        drift, healed = (bus.wait_for(f"{kind}/{NS}/shop") for kind in ("drift", "healed"))
        assert drift["objects"][f"v1/Secret/{NS}/db"]["fields"] == ["data.password"]
        assert not re.search(f"{PASSWORD}|typed-by-hand", str([drift, healed]))

        for bridge in bridges_of(salt.daemons[MINION].pid):
            bridge.kill()
        cluster.kubectl("delete", "configmap", "settings", "-n", NS)
        assert list(bus.wait_for(f"healed/{NS}/shop")["objects"]) == [f"v1/ConfigMap/{NS}/settings"]
    line = f"{NS}/shop has drifted: v1/Secret/{NS}/db"
    wait_until(lambda: line in (files / "drift.log").read_text(), "the manual's reactor")


def test_runner_has_a_row_for_what_does_not_answer(salt):
    keys = next(salt.home.glob("master/**/pki/master/minions"))
    (keys / SILENT).write_bytes((keys / MINION).read_bytes())
    try:
        arguments = ("kubernetes.overview", f"namespace={NS}", "exit_code=True", "timeout=1")
        done = salt.run("salt-run", "master", *arguments, "--out=table")
    finally:
        (keys / SILENT).unlink()
    table = [[cell.strip() for cell in line.split("|")] for line in done.stdout.splitlines()]
    heading, *rows = (cells for cells in table if len(cells) > 1)
    rows = [dict(zip(heading, cells, strict=True)) for cells in rows]
    assert [(row["Minion"], row["Cluster"], row["Name"], row["Ok"]) for row in rows] == [
        (MINION, "default", "shop", "True"),
        (MINION, "down", "", "False"),
        (SILENT, "", "", "False"),
    ]
    assert re.match("(?i)(the )?minion did not (answer|return)", rows[-1]["Remark"])
    assert done.returncode == 2


def test_apply_prints_a_line_for_each_object_and_returns_it_whole(salt, ns):
    job = (MINION, "kubernetes.apply", "source=salt://shop/manifests", f"namespace={ns}")
    lines = [f"{MINION}:", f"    - ConfigMap {ns}/settings", f"    - Secret {ns}/db"]
    assert salt.salt("--out=kubernetes_objects", *job).stdout.splitlines() == lines
    # Before Salt 3008, a minion cannot tell that its master has the outputter.
    assert (salt.salt(*job).stdout.splitlines() == lines) == salt_has_resources()
    assert salt.job(*job)[1][MINION][0]["data"] == {"key": "value"}


def test_state_of_the_manual_follows_only_the_approved_plan(salt, cluster, ns):
    def plan():
        arguments = ("shop", "source=salt://shop/manifests", f"namespace={ns}")
        return salt.job(MINION, "kubernetes.plan", *arguments)[1][MINION]["digest"]

    def apply(digest):
        pillar = json.dumps({"shop_plan": digest, "ns": ns})
        (result,) = salt.job(MINION, "state.apply", "approved", f"pillar={pillar}")[1][
            MINION
        ].values()
        return result

    outdated = plan()
    cluster.kubectl("create", "configmap", "settings", "-n", ns, "--from-literal=key=theirs")
    assert f"in the cluster: ConfigMap {ns}/settings\n" in apply(outdated)["comment"]
    assert apply(plan())["result"] is True
