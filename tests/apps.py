"""One app, as a test drives and inspects it."""

import json


class App:
    def __init__(self, minion, cluster, ns, name="shop", **arguments):
        self.minion, self.cluster, self.ns, self.name = minion, cluster, ns, name
        self._address = {"name": name, "namespace": ns}
        self._arguments = {"timeout": 60, **self._address, **arguments}

    def attempt(self, *objects, **arguments):
        given = {} if "source" in self._arguments | arguments else {"manifest": list(objects)}
        return self.minion.state("app_present", **self._arguments | given | arguments)

    def deploy(self, *objects, **arguments):
        result = self.attempt(*objects, **arguments)
        assert result.result is not False, result.comment
        return result

    def refusal(self, *objects, **arguments):
        result = self.attempt(*objects, **arguments)
        assert result.result is False, result.comment
        return result.comment

    def remove(self, **arguments):
        result = self.minion.state("app_absent", **{"timeout": 60} | self._address | arguments)
        assert result.result is not False, result.comment
        return result

    def call(self, function, **arguments):
        return self.minion.call(f"kubernetes.{function}", **self._address | arguments)

    def get(self, kind, name):
        return self.cluster.get(kind, name, self.ns)

    def names(self, kind="configmaps"):
        listed = json.loads(self.cluster.kubectl("get", kind, "-n", self.ns, "-o", "json"))
        return {each["metadata"]["name"] for each in listed["items"]} - {"kube-root-ca.crt"}

    def key(self, name, kind="v1/ConfigMap"):
        return f"{kind}/{self.ns}/{name}"
