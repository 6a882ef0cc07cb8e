"""Runs Salt functions in another Python environment, which has one of the two extensions."""

import json
import re
import sys
from pathlib import Path

import salt.utils.secret

from tests.harness.minion import Minion
from tests.harness.processes import run


class Side:
    def __init__(self, python, home, cluster):
        self.python, self.home, self.kubeconfig = python, home, cluster.kubeconfig

    def run(self, calls):
        """Take (function, arguments) pairs. Return each one's value, or {"error": text}."""
        command = (self.python, "-m", __name__, self.home, self.kubeconfig)
        run(*command, input=json.dumps(calls), cwd=Path(__file__).parents[2])
        return json.loads((self.home / "results.json").read_text())


def as_state(function, arguments):
    return {"kubernetes": [function, *({key: value} for key, value in arguments.items())]}


def in_camel_case(arguments):
    """saltext-kubernetes takes snake_case only in places."""
    if "spec" not in arguments:
        return arguments
    text = re.sub(r"_([a-z])", lambda found: found[1].upper(), json.dumps(arguments["spec"]))
    return arguments | {"spec": json.loads(text)}


def _attempt(minion, function, arguments):
    try:
        return salt.utils.secret.expose(minion.call(function, **arguments))
    except Exception as error:
        return {"error": str(error)}


if __name__ == "__main__":
    home, kubeconfig = Path(sys.argv[1]), sys.argv[2]
    local = Minion(home, **{"kubernetes.kubeconfig": kubeconfig, "kubernetes.context": "test"})
    results = [_attempt(local, *call) for call in json.load(sys.stdin)]
    (home / "results.json").write_text(json.dumps(results, default=repr))
