"""One fixture for each kind that has functions and states of its own."""

import json
from pathlib import Path

import yaml

from tests.harness.processes import run, wait_until

# In a fixture, these stand for the value that tests vary, and for a word of the test's own.
VALUE, WORD = "<value>", "<word>"


class Kind:
    """The VALUE in arguments ends up at pointer in the live object, and can be either of values."""

    def __init__(self, name, pointer, values, arguments):
        self.name, self.pointer, self.values = name, pointer, values
        self.resource = name.replace("_", "")
        self._arguments = arguments

    @property
    def plural(self):
        if self.name.endswith("cy"):
            return self.name[:-1] + "ies"
        return self.name + ("es" if self.name.endswith("s") else "s")

    def word_in(self, namespace):
        """Return a word for a test that has made a namespace, which a Namespace cannot reuse."""
        return f"{namespace}-made" if self.name == "namespace" else namespace

    def arguments(self, word, value):
        """Return the arguments of a state. word is the namespace, and in the object's name."""
        text = json.dumps(self._arguments).replace(WORD, word)
        return json.loads(text.replace(json.dumps(VALUE), json.dumps(value)))

    def address(self, word):
        arguments = self.arguments(word, None)
        return {key: arguments[key] for key in ("name", "namespace") if key in arguments}


def install_gateway_api(cluster):
    module = json.loads(run("go", "mod", "download", "-json", "sigs.k8s.io/gateway-api"))
    for resource in ("gatewayclasses", "gateways", "httproutes", "referencegrants"):
        (file,) = Path(module["Dir"], "config/crd/standard").glob(f"*_{resource}.yaml")
        cluster.kubectl("apply", "--server-side", "-f", file)
        # kubectl fails if it looks before the CRD has any condition.
        established = ("wait", "--for=condition=Established", "-f", file)
        wait_until(lambda command=established: cluster.kubectl(*command), file.name)


_FIXTURES = yaml.safe_load(Path(__file__).with_name("fixtures").joinpath("kinds.yaml").read_text())
KINDS = [Kind(name, **fields) for name, fields in _FIXTURES.items()]
