"""What the release 0.1.0 has deployed, after the upgrade to this one."""

import json
import os
import sys

import pytest

from tests.charts import PASSWORD, marker, write_chart
from tests.every_state import Trees
from tests.harness.minion import StateResult, declared
from tests.harness.processes import run
from tests.harness.programs import ROOT, helm
from tests.kinds import install_gateway_api
from tests.objects import configmap, job, secret, workload, writes

RELEASED = "772c301"
WORDS = ("first", "second", "third")


class ReleasedMinion:
    """Runs jobs with the config of a minion, and with the released package."""

    def __init__(self, minion, package):
        self._minion, self._environment = minion, os.environ | {"PYTHONPATH": str(package)}
        self.write = minion.write

    def call(self, function, *args, **kwargs):
        words = [*map(json.dumps, args), *(f"{k}={json.dumps(v)}" for k, v in kwargs.items())]
        command = self._minion.command("--out=json", function, *words)
        return json.loads(run(*command, env=self._environment))["local"]


@pytest.fixture(scope="module")
def released(minion, tmp_path_factory):
    """It is built from the repository's history, which a shallow clone lacks."""
    source, package = (tmp_path_factory.mktemp(name) for name in ("source", "package"))
    run("git", "archive", f"--output={source / 'source.tar'}", RELEASED, cwd=ROOT)
    run("tar", "-xf", "source.tar", cwd=source)
    offline = ("--no-index", "--no-deps", "--no-build-isolation")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", package, source)
    old = ReleasedMinion(minion, package)
    assert "saltext-k8s-bridge 0.1.0," in str(old.call("kubernetes.doctor"))
    assert "saltext-k8s-bridge 0.1.0," not in str(minion.call("kubernetes.doctor"))
    return old


def test_no_state_finds_a_change_and_each_can_be_undone(released, minion, cluster, ns, needs_node):
    install_gateway_api(cluster)
    trees = Trees(minion, cluster, ns)
    trees.prepare()
    del trees.making["drained"]  # which is new
    trees.minion = released
    made = trees.run(trees.making)
    assert [name for name, each in made.items() if not (each.result and each.changes)] == ["ready"]

    trees.minion = minion
    with cluster.requests() as requests:
        for test in (True, False):
            results = trees.run(trees.making, test).items()
            assert {name: each for name, each in results if not each.is_unchanged} == {}
    assert writes(requests) == []
    undone = trees.run(trees.undoing)
    assert {name: each for name, each in undone.items() if not (each.result and each.changes)} == {}


class Shop:
    """An app, a release and a typed state, each with running Pods and a word in its settings."""

    def __init__(self, minion, cluster, ns, other):
        self.cluster, self.ns, self.other = cluster, ns, other
        self.chart = write_chart(
            minion,
            f"{ns}/chart",
            login=PASSWORD,
            hook=marker("hook", "pre-install,pre-upgrade"),
            web=workload("Deployment", "chart"),
        )

    def apply(self, minion, word, test=False):
        here = {"namespace": self.ns}
        uses = [{"configMapRef": {"name": "app"}}]
        elsewhere = secret("db", password=f"{word}-password")
        elsewhere["metadata"]["namespace"] = self.other
        objects = [
            configmap("app", greeting=word),
            workload("Deployment", "app", envFrom=uses),
            job("true"),
            elsewhere,
        ]
        chart = {"chart": self.chart, "values": {"greeting": word}}
        typed = workload("Deployment", "typed", env=[{"name": "GREETING", "value": word}])["spec"]
        states = {
            "app": declared("kubernetes.app_present", manifest=objects, **here),
            "release": declared("kubernetes.helm_release_present", **chart, **here),
            "typed": declared("kubernetes.deployment_present", spec=typed, wait=True, **here),
        }
        sls = minion.write(f"{self.ns}/init.sls", states).removeprefix("salt://").split("/")[0]
        results = list(map(StateResult.of, minion.call("state.apply", sls, test=test).values()))
        assert [each.result for each in results] == [True] * 3, results
        return [bool(each.changes) for each in results]

    def histories(self, minion):
        return [
            minion.call("kubernetes.app_history", "app", namespace=self.ns),
            minion.call("kubernetes.helm_history", "release", namespace=self.ns),
        ]

    def words(self, minion):
        """Return the app's word as its Pod has it, that of its Secret, and the release's."""
        printed = minion.call("kubernetes.exec", "deploy/app", "echo $greeting", namespace=self.ns)
        database = minion.call("kubernetes.show_secret", "db", self.other, decode=True)
        return [
            printed["stdout"].strip(),
            database["data"]["password"].removesuffix("-password"),
            self.cluster.get("configmap", "release-web", self.ns)["data"]["greeting"],
        ]

    def unchanging(self):
        """Return what no upgrade and no rollback may change."""
        return [
            self.cluster.get("secret", "release-login", self.ns)["data"],
            self.cluster.get("job", "once", self.ns)["metadata"]["uid"],
            self.cluster.get("deployment", "chart", self.ns)["metadata"]["generation"],
        ]


def test_history_is_whole_and_rolls_back(
    released, minion, cluster, ns, fresh, needs_node, tmp_path
):
    cluster.create_namespace(fresh)
    shop = Shop(minion, cluster, ns, fresh)
    for word in WORDS:
        assert shop.apply(released, word) == [True] * 3
    histories, unchanging = shop.histories(released), shop.unchanging()

    with cluster.requests() as requests:
        for test in (True, False):
            assert shop.apply(minion, WORDS[-1], test) == [False] * 3
    assert writes(requests) == []
    for before, after in zip(histories, shop.histories(minion), strict=True):
        assert len(before) == len(WORDS)
        assert [
            {key: new[key] for key in old} for old, new in zip(before, after, strict=True)
        ] == before
    rows = minion.call("kubernetes.overview", namespace=ns)
    assert [(row["name"], row["ok"]) for row in rows] == [("app", True), ("release", True)]

    for revision in (1, 2):
        minion.call("kubernetes.rollback_app", "app", revision=revision, namespace=ns)
        minion.call("kubernetes.helm_rollback", "release", revision=revision, namespace=ns)
        assert shop.words(minion) == [WORDS[revision - 1]] * 3
    assert shop.apply(minion, WORDS[-1]) == [True, True, False]
    assert shop.words(minion) == [WORDS[-1]] * 3
    assert shop.unchanging() == unchanging
    listed = ("history", "release", f"--namespace={ns}", f"--kubeconfig={cluster.admin}")
    assert [row["revision"] for row in json.loads(helm(tmp_path, *listed, "-ojson"))] == [
        *range(1, 7)
    ]
