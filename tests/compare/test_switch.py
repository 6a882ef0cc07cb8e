"""A highstate that saltext-kubernetes has applied changes nothing here."""

import json
import os
import shutil
from pathlib import Path

from tests.compare.side import as_state, in_camel_case
from tests.harness import node
from tests.kinds import KINDS

OLD_VERSION = os.environ["SALTEXT_KUBERNETES_VERSION"]


def highstate(side, word, states, test=False):
    """Apply the tree and a state for each kind. Return each state's result and changes."""
    shutil.copytree(Path(__file__).parent / "tree", side.home / "base", dirs_exist_ok=True)
    (side.home / "base/kinds.sls").write_text(json.dumps(states))
    pillar = {"namespace": word, "image": node.IMAGE, "node": node.NAME, "old": OLD_VERSION}
    (returned,) = side.run(
        [("state.apply", {"mods": "shop,kinds", "pillar": pillar, "test": test})]
    )
    assert isinstance(returned, dict), returned
    return {key.split("_|-")[1]: state for key, state in returned.items()}


def carried_out(kind, arguments):
    """Return the arguments in a form of which saltext-kubernetes drops nothing."""
    if OLD_VERSION == "2.1.0":
        if kind.name == "service":
            return arguments
        if kind.name == "namespace":
            return {"name": arguments["name"]}
    return in_camel_case(arguments)


def test_switch(old, new, cluster, ns, needs_node):
    def versions():
        columns = "custom-columns=:.metadata.name,:.metadata.uid,:.metadata.generation"
        return cluster.kubectl("get", "all", "-n", ns, "-o", columns)

    (offered,) = old.run([("sys.list_state_functions", {})])
    states = {}
    for kind in KINDS:
        if f"kubernetes.{kind.name}_present" in offered:
            arguments = carried_out(kind, kind.arguments(kind.word_in(ns), kind.values[0]))
            states[kind.name] = as_state(f"{kind.name}_present", arguments)
    applied = highstate(old, ns, states)
    assert {name: s["comment"] for name, s in applied.items() if not s["changes"]} == {}
    cluster.kubectl("rollout", "status", "deployments", "-n", ns, "-l", "runs", "--timeout=1m")
    before = versions()

    for test in (True, False, False):
        results = highstate(new, ns, states, test)
        assert results.keys() == applied.keys()
        assert {name: s for name, s in results.items() if s["changes"] or not s["result"]} == {}
    assert versions() == before
