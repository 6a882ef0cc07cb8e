"""Two trees that have every state between them: one makes things, and the other undoes that."""

import json

from tests.charts import marker, write_chart
from tests.harness.minion import StateResult
from tests.kinds import KINDS
from tests.objects import configmap, deployment, make, secret

_NODE_STATES = [
    ("cordoned", "uncordoned", {}, {}),
    ("tainted", "untainted", {"key": "mine", "effect": "NoSchedule"}, {"key": "mine"}),
]


class Trees:
    """Each tree maps a state's ID to its function and arguments."""

    def __init__(self, minion, cluster, ns):
        self.minion, self.cluster, self.ns = minion, cluster, ns
        self.making, self.undoing = {}, {}
        self._add_kinds()
        self._add_sets()
        self._add_parts()
        self._add_nodes()
        self.undoing = dict(reversed(self.undoing.items()))

    def prepare(self):
        """Make what belongs to others."""
        node = make("v1", "Node", self.ns, {"labels": {"x/a": "1"}, "annotations": {"x/a": "1"}})
        drained = make("v1", "Node", f"{self.ns}-drained")
        others = [
            node,
            drained,
            deployment("theirs"),
            configmap("theirs"),
            secret("theirs", key="value"),
        ]
        for each in others:
            self.cluster.kubectl("create", "-n", self.ns, "-f-", stdin=each)
        self.cluster.wait_for_account(self.ns)

    def run(self, tree, test=False, **settings):
        high = {
            name: {"kubernetes": [function, *({k: v} for k, v in (given | settings).items())]}
            for name, (function, given) in tree.items()
        }
        for order, declaration in enumerate(high.values(), 1):
            declaration["kubernetes"].append({"order": order})
        returned = self.minion.call("state.high", json.loads(json.dumps(high)), test=test)
        assert isinstance(returned, dict), returned
        return {key.split("_|-")[1]: StateResult.of(value) for key, value in returned.items()}

    def _add(self, stem, address, content, removal=None):
        self.making[stem] = (f"{stem}_present", address | content)
        self.undoing[stem] = (f"{stem}_absent", address | (removal or {}))

    def _add_kinds(self):
        for kind in KINDS:
            word = kind.word_in(self.ns)
            self._add(kind.name, kind.address(word), kind.arguments(word, kind.values[0]))

    def _add_sets(self):
        here = {"namespace": self.ns}
        self._add("manifest", here | {"manifest": [configmap("plain"), deployment("plain")]}, {})
        self._add("app", here | {"name": "shop"}, {"manifest": [configmap("app"), secret("app")]})
        chart = write_chart(self.minion, f"{self.ns}/chart", hook=marker("hook", "pre-install"))
        self._add("helm_release", here | {"name": "shop"}, {"chart": chart})
        self.minion.write(f"{self.ns}/group/part/one.json", configmap("grouped"))
        group = {"name": "group", "source": f"salt://{self.ns}/group"}
        self.making["app_group"] = ("app_group_present", here | group)
        self.making["generated"] = ("secret_generated", here | {"keys": ["password"]})
        self.making["ready"] = ("object_ready", here | {"name": "plain", "kind": "ConfigMap"})

    def _add_parts(self):
        theirs = {"object": "theirs", "namespace": self.ns}
        workload, keys = theirs | {"kind": "Deployment"}, {"keys": ["mine"]}
        self._add("labels", workload, {"labels": {"mine": "1"}}, keys)
        self._add("annotations", workload, {"annotations": {"mine": "1"}})
        self._add("env", workload, {"env": {"mine": "1"}}, keys)
        self._add("fields", workload, {"fields": {"spec": {"minReadySeconds": 3}}})
        self._add("configmap_data", theirs, {"data": {"mine": "1"}}, keys)
        self._add("secret_data", theirs, {"data": {"mine": "1"}})

    def _add_nodes(self):
        for doing, undoing, arguments, removal in _NODE_STATES:
            self.making[doing] = (f"node_{doing}", {"name": self.ns} | arguments)
            self.undoing[doing] = (f"node_{undoing}", {"name": self.ns} | removal)
        self.making["drained"] = ("node_drained", {"name": f"{self.ns}-drained"})
        for stem in ("node_label", "node_annotation"):
            self._add(stem, {"name": "mine", "node": self.ns}, {"value": "1"})
            self.undoing[f"{stem}s"] = (f"{stem}_folder_absent", {"name": "x", "node": self.ns})
