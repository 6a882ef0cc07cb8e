"""A marker is planted in Secrets, values and credentials, and then looked for everywhere."""

import base64
import contextlib
import json
import os
import subprocess

import psutil
import pytest

from tests.charts import write_chart
from tests.harness import webhook
from tests.harness.minion import Minion, declared
from tests.harness.processes import wait_until
from tests.objects import configmap, crd, job, make, secret, widget

MARKER = "marker-27182818"
PILLAR = {"secret": f"{MARKER}-secret", "token": f"{MARKER}-token"}
VALUE = "{{ pillar.secret }}"
URL = f"postgres://app:{VALUE}@db"


def spellings():
    """Plain, and in base64 wherever in a longer text it stands."""
    cores = [MARKER[skipped:][:12].encode() for skipped in range(3)]
    return [MARKER, *(base64.b64encode(core).decode() for core in cores)]


def leaks(text):
    return [line[:300] for line in text.splitlines() if any(s in line for s in spellings())]


def states_with_secrets(minion, ns, prefix):
    """The marker reaches these from pillar, through files. An SLS file would show it to Salt."""

    def source(name, *objects):
        text = "\n---\n".join(map(json.dumps, objects))
        return {"source": minion.write(f"{name}.yaml", text), "template": "jinja"}

    def whole_set(name):
        talker = job(f"echo cannot use {URL}; exit 1", name)
        login = "{{ ('app:' ~ pillar.secret) | base64_encode }}"
        uses = [configmap(name, url=URL, login=login), widget(prefix, url=URL)]
        uses[1]["metadata"]["name"] = name
        return [secret(name, key=VALUE), *uses], talker

    plain, talker = whole_set("plain")
    values = minion.write("values.yaml", f"auth:\n  password: {VALUE}\n")
    uses = {"url": "postgres://app:{{ .Values.auth.password }}@db"}
    chart = write_chart(minion, "chart", login=secret("helm", key="{{ .Values.auth.password }}"))
    broken = write_chart(minion, "broken", bad="{{ fail .Values.auth.password }}")
    minion.write("chart/templates/uses.yaml", configmap("uses", **uses))
    helm = {"values_files": [values], "template": "jinja"}
    source("group/part/set", *whole_set("part")[0])
    stray = make("v1", "ConfigMap", "stray", {"labels": {"bad": f"{VALUE}!"}})
    states = {
        "plain": ("manifest_present", source("plain", *plain)),
        "typed": ("secret_present", source("typed", secret("typed", key=VALUE))),
        "after": ("configmap_present", source("after", configmap("after", url=URL))),
        "app": ("app_present", source("app", *whole_set("app")[0])),
        "group": ("app_group_present", {"source": "salt://group", "template": "jinja"}),
        "release": ("helm_release_present", {"chart": chart} | helm),
        "generated": ("secret_generated", {"keys": ["password"]}),
        "bad-value": ("manifest_present", source("value", secret("v", key=VALUE), stray)),
        "bad-data": ("secret_present", source("data", secret("d", **{"bad key": VALUE}))),
        "bad-yaml": ("manifest_present", source("yaml") | {"source": "salt://bad.yaml"}),
        "bad-template": ("app_present", source("jinja", secret(key="{{ pillar[pillar.secret] }}"))),
        "bad-chart": ("helm_release_present", {"chart": broken} | helm),
        "bad-job": ("app_present", source("job", secret("job", key=VALUE), talker)),
    }
    minion.write("bad.yaml", f"kind: Secret\nstringData:\n  key: *{VALUE}\n")
    return {name: (fun, given | {"namespace": ns}) for name, (fun, given) in states.items()}


@pytest.mark.usefixtures("needs_node")
def test_marker_is_in_no_result_log_event_argument_or_file(cluster, proxy, ns, fresh, tmp_path):
    home, scratch = tmp_path / "minion", tmp_path / "tmp"
    home.mkdir()
    scratch.mkdir()
    minion = Minion(home, PILLAR | {"kubernetes.api_key": PILLAR["token"]})
    minion.write("data.sls", PILLAR | {"kubernetes.host": proxy.url}, "pillar")
    cluster.kubectl("create", "-f-", stdin=crd(fresh, url={"type": "string"}))
    wait_until(lambda: cluster.kubectl("get", f"widgets.{fresh}.example.com") == "", "the CRD")
    states, said = states_with_secrets(minion, ns, fresh), []

    def spy(_):
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                if "salt" in child.name():
                    said.append(" ".join(child.cmdline()))

    def run(tree, *flags, rule=None):
        sls = {
            name: declared(f"kubernetes.{function}", **given)
            for name, (function, given) in tree.items()
        }
        minion.write("leaky.sls", "#!json\n" + json.dumps(sls))
        command = minion.command("--out=json", "-l", "debug", "state.apply", "leaky", *flags)
        environment = os.environ | {"TMPDIR": str(scratch), "K8S_AUTH_API_KEY": PILLAR["token"]}
        proxy.rule = rule or (lambda r: spy(r) if r.is_write else None)
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        said.extend([done.stdout, done.stderr])
        returned = json.loads(done.stdout)["local"]
        return {key.split("_|-")[1]: value for key, value in returned.items()}

    def failed(results):
        return {name for name, each in results.items() if each["result"] is False}

    def quoting(request):
        passes = request.method == "GET" or b"Lease" in request.body
        return None if passes else request.body.decode()

    good = {name: state for name, state in states.items() if not name.startswith("bad-")}
    bad = set(states) - set(good)
    assert failed(run(states, "test=True")) == bad - {"bad-job"}
    assert failed(run(good, rule=quoting)) == set(good)
    with webhook.installed(cluster, ns, lambda request: json.dumps(request["object"])):
        assert failed(run(good)) == set(good)
    results = run(states)
    assert failed(results) == bad
    assert "| cannot use postgres://app:<hidden>@db" in results["bad-job"]["comment"]

    rotated = f"pillar={json.dumps({'secret': PILLAR['secret'][::-1]})}"
    removal = {
        "plain": ("manifest_absent", states["plain"][1]),
        "typed": ("secret_absent", {"namespace": ns}),
        "app": ("app_absent", {"namespace": ns}),
        "release": ("helm_release_absent", {"namespace": ns}),
    }
    changed = {name for name, each in run(good, rotated).items() if each["changes"]}
    assert changed == set(good) - {"generated"}
    assert failed(run(removal)) == set()

    assert any("salt-k8s-bridge serve" in line for line in said)
    assert leaks("\n".join(said)) == []
    files = [path for path in home.rglob("*") if path.is_file() and "pillar" not in path.parts]
    assert [path for path in files if leaks(path.read_text(errors="replace"))] == []
    assert list(scratch.iterdir()) == []
