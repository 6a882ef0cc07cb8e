"""Charts for tests, and one release as a test drives and inspects it."""

import json
import textwrap

import pytest
import yaml
from salt.exceptions import CommandExecutionError

from tests.harness.programs import helm
from tests.objects import annotated, configmap

SETTINGS = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
  annotations:
    {{- with .Values.annotations }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  greeting: {{ .Values.greeting | quote }}
  values: {{ toJson .Values | quote }}
  version: {{ .Chart.Version | quote }}
"""

# As many public charts do it: random at first, and kept afterwards.
PASSWORD = """\
{{- $name := printf "%s-login" .Release.Name }}
{{- $old := lookup "v1" "Secret" .Release.Namespace $name }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
data:
  password: {{ if $old }}{{ $old.data.password }}{{ else }}{{ randAlphaNum 20 | b64enc }}{{ end }}
"""


def write_chart(minion, directory, name="web", values=None, files=None, about=None, **templates):
    """Put a chart on the file server, and return its address. A template may be an object."""
    about = {"apiVersion": "v2", "name": name, "version": "1.0.0"} | (about or {})
    everything = {
        "Chart.yaml": about,
        "values.yaml": {"greeting": "hello"} | (values or {}),
        **{
            f"templates/{key}.yaml": each
            for key, each in ({"settings": SETTINGS} | templates).items()
        },
        **(files or {}),
    }
    for path, content in everything.items():
        if content is None:
            (minion.files / directory / path).unlink(missing_ok=True)
        else:
            text = (
                textwrap.dedent(content)
                if isinstance(content, str)
                else yaml.dump(content, width=999)
            )
            minion.write(f"{directory}/{path}", text.encode())
    return f"salt://{directory}"


def path_of(minion, address):
    return minion.files / address.removeprefix("salt://")


def objects_in(text):
    """Return those of YAML text, by kind and name."""
    found = filter(None, yaml.safe_load_all(text))
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in found}


def rendered(minion, source, **arguments):
    (result,) = minion.call("kubernetes.render", source, **arguments)
    return objects_in(result["text"])


def refusal(minion, source, **arguments):
    with pytest.raises(CommandExecutionError) as caught:
        rendered(minion, source, **arguments)
    return str(caught.value)


def hook(manifest, events, weight=0, policy=None):
    annotations = {"helm.sh/hook": events, "helm.sh/hook-weight": str(weight)}
    return annotated(
        manifest, annotations | ({"helm.sh/hook-delete-policy": policy} if policy else {})
    )


def marker(name, events, **options):
    """A hook that needs no node."""
    return hook(configmap(name, greeting="{{ .Values.greeting }}"), events, **options)


class Release:
    def __init__(self, minion, cluster, ns, home):
        self.minion, self.cluster, self.ns, self._home = minion, cluster, ns, home
        self._address = {"name": "shop", "namespace": ns}
        self.chart = self.write()

    def write(self, **content):
        return write_chart(self.minion, self.ns, **content)

    def attempt(self, **arguments):
        given = {"chart": self.chart, "timeout": 60} | self._address | arguments
        return self.minion.state("helm_release_present", **given)

    def deploy(self, **arguments):
        result = self.attempt(**arguments)
        assert result.result is not False, result.comment
        return result

    def refusal(self, **arguments):
        result = self.attempt(**arguments)
        assert result.result is False, result.comment
        return result.comment

    def remove(self, **arguments):
        return self.minion.state("helm_release_absent", **self._address | arguments)

    def call(self, function, **arguments):
        return self.minion.call(f"kubernetes.{function}", **self._address | arguments)

    def helm(self, verb, *arguments, major=4):
        """Run the helm program on the release. verb may have several words."""
        if verb in ("install", "upgrade"):
            arguments = (path_of(self.minion, self.chart), *arguments)
        flags = ("--kubeconfig", self.cluster.admin, "--namespace", self.ns)
        return helm(self._home, *verb.split(), "shop", *arguments, *flags, major=major)

    def statuses(self, major=4):
        """As the helm program reads them."""
        return [each["status"] for each in json.loads(self.helm("history", "-ojson", major=major))]

    def get(self, kind, name):
        return self.cluster.get(kind, name, self.ns)

    def key(self, name, kind="v1/ConfigMap"):
        return f"{kind}/{self.ns}/{name}"

    def kubectl(self, *arguments, **options):
        return self.cluster.kubectl("-n", self.ns, *arguments, **options)
