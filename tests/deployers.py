"""An app and a release behind one interface, for the rules that hold for both."""

import yaml

from tests.apps import App
from tests.charts import write_chart


class AppDeployer(App):
    noun = "app"

    def roll_back(self, **arguments):
        return self.call("rollback_app", **arguments)


class ReleaseDeployer(App):
    noun = "release"

    def other(self, name):
        return ReleaseDeployer(self.minion, self.cluster, self.ns, name)

    def attempt(self, *objects, **arguments):
        if "source" in arguments:
            chart = arguments.pop("source")
        else:
            text = yaml.dump_all(objects, width=999)
            chart = write_chart(self.minion, f"{self.ns}-{self.name}", settings=text)
        return self.minion.state("helm_release_present", chart=chart, **self._arguments | arguments)

    def remove(self, **arguments):
        result = self.minion.state("helm_release_absent", **self._arguments | arguments)
        assert result.result is not False, result.comment
        return result

    def roll_back(self, **arguments):
        return self.call("helm_rollback", **arguments)
