"""Each message that "When it goes wrong" quotes, provoked as a user would meet it."""

import json
import re
import subprocess

import pytest

from tests import manual
from tests.acceptance import playground
from tests.acceptance.transcript import matches
from tests.harness.processes import free_port
from tests.objects import configmap, deployment, job, make, secret, unready, workload

PAGE = (manual.DOCS / "troubleshooting.md").read_text()
QUOTED = dict(re.findall(r"^### (.*)\n\n```\n((?s:.*?))^```", PAGE, re.MULTILINE))
# The page calls the namespace of each case "shop".
HELPERS = """
save() { echo "$1" > salt/$NS.yaml; }
ask() { salt deployer "kubernetes.$@"; }
apply() { ask apply source=salt://$NS.yaml namespace=$NS "$@"; }
deploy() { ask deploy_app ${APP:-web} source=salt://$NS.yaml namespace=$NS "$@"; }
"""


def save(*objects):
    return f"save '{json.dumps(objects)}'"


SETTINGS = save(configmap("settings", currency="EUR"))
NO_ADDRESS = save(make("v1", "Service", "web", spec=unready()["spec"]))
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
CASES = {
    "The function is not available": "salt-call --local -c without kubernetes.ping",
    "No cluster is configured": "salt-call --local -c nothing kubernetes.ping",
    "The kubeconfig has several contexts": """
        cp $KUBECONFIG two
        kubectl config set-context production --kubeconfig=two
        salt-call --local -c nothing kubernetes.ping kubeconfig=$PWD/two""",
    "The server cannot be reached": f"ask ping host=https://127.0.0.1:{free_port()}",
    "The certificate is not trusted": "salt-call --local -c nothing kubernetes.ping host=$SERVER",
    "The credentials are refused": """
        salt-call --local -c nothing kubernetes.ping host=$SERVER verify_ssl=False api_key=old""",
    "A request is forbidden": f"{SETTINGS}; apply impersonate=ci",
    "A source is not found": "ask apply source=salt://shop/manifests",
    "A template is not rendered": """
        save $'{% set name = "a" %}\\nkind: ConfigMap'; apply""",
    "A pillar value is missing": f"{save(secret('db', password=None))}; apply template=jinja",
    "A Secret would be emptied": f"""
        {save(secret("db", password="real"))}; apply
        {save(secret("db", password=""))}; apply""",
    "A value must be text": f"{save(deployment(env=[{'name': 'PORT', 'value': 8080}]))}; apply",
    "An object has no namespace": f"{SETTINGS}; ask apply source=salt://$NS.yaml",
    "A namespace does not exist": f"""
        {SETTINGS}; ask apply source=salt://$NS.yaml namespace=$NS-new""",
    "A kind is unknown": f"{save(make('cert-manager.io/v1', 'Certificate', 'www'))}; apply",
    "A field is misspelt": f"{save(make('v1', 'ConfigMap', 'settings', dta={}))}; apply",
    "Somebody else has set a field": f"""
        kubectl create configmap settings -n $NS --from-literal=currency=CHF --field-manager=alice
        {SETTINGS}; apply""",
    "An object belongs to another app or tool": f"{SETTINGS}; APP=old deploy; deploy",
    "A field is immutable": f"""
        {save(job("true", "migrate"))}; apply
        {save(job("false", "migrate"))}; apply""",
    "A Pod does not start": f"""
        {save(workload("Deployment", envFrom=[{"secretRef": {"name": "db"}}]))}; deploy""",
    "A wait times out": f"{NO_ADDRESS}; deploy timeout=5",
    "The same deploy is not tried again": f"""
        {SETTINGS}; deploy
        {save(job("exit 1", "migrate", backoffLimit=0))}
        deploy rollback_on_failure=True; deploy rollback_on_failure=True""",
    "The app is suspended": f"""
        {SETTINGS}; deploy; ask suspend web namespace=$NS reason='incident 12'
        {save(configmap("settings", currency="CHF"))}; deploy""",
    "Another deploy holds the lock": f"""
        {NO_ADDRESS}; deploy timeout=15 &
        until kubectl get leases -n $NS -o name | grep -q .; do sleep 0.2; done
        {SETTINGS}; deploy timeout=3; wait""",
    "An object is not deleted": f"""
        {save(make("v1", "PersistentVolumeClaim", "data", spec=CLAIM))}; deploy wait=False
        {SETTINGS}; deploy""",
    "No minions match a Pod": "salt pod:$NS/x kuberesource_cmd.run hostname",
}


@pytest.fixture(scope="module")
def shell(cluster, needs_node, tmp_path_factory):
    srv = tmp_path_factory.mktemp("srv")
    for name, settings in {"nothing": {}, "without": {"disable_modules": ["kubernetes"]}}.items():
        (srv / name).mkdir()
        (srv / name / "minion").write_text(json.dumps({"root_dir": str(srv), "id": "x"} | settings))
    with playground.start(cluster, srv) as environment:
        yield {"cwd": srv, "env": environment}


def test_each_message_has_a_case():
    assert list(QUOTED) == list(CASES)
    assert PAGE.count("\n```\n") == 2 * len(CASES) + PAGE.count("```sh")


@pytest.mark.parametrize("heading", CASES)
def test_message_is_the_one_that_is_quoted(heading, shell, ns):
    script = f"""
        NS={ns} SERVER=$(kubectl config view -o jsonpath={{..server}})
        salt-call() {{ env -u KUBECONFIG HOME=$PWD salt-call "$@"; }}
        {HELPERS}
        {CASES[heading]}
    """
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    real = subprocess.run(["bash", "-c", script], **shell, **output).stdout
    real = real.replace(f"{ns}.yaml", "app.yaml").replace(ns, "shop")
    real = re.sub(r"https://[\d.]+:\d+", "https://10.0.0.1:6443", real)
    print(real)
    assert matches("..." + QUOTED[heading].rstrip(".\n") + "...", real)
