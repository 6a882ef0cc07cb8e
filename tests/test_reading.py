"""What the cluster knows, as values for Salt."""

import base64
import json

import pytest
from salt.exceptions import CommandExecutionError, SaltInvocationError

from tests.harness.processes import wait_until
from tests.objects import configmap, crd, deployment, make, pod, secret, widget

PORTS = [{"name": "http", "port": 80}, {"name": "admin", "port": 81}]
SERVICE = make("v1", "Service", "web", {"labels": {"app": "web"}}, spec={"ports": PORTS})


@pytest.fixture
def ask(minion, ns):
    return lambda function, *args, **kwargs: minion.call(
        f"kubernetes.{function}", *args, **{"namespace": ns} | kwargs
    )


def test_kinds_are_named_as_for_kubectl(minion, ask, ns, fresh):
    definitions = [crd(fresh), crd(f"{fresh}b")]
    definitions[0]["spec"]["names"]["shortNames"] = [f"w{fresh}"]
    minion.present([deployment(), *definitions, widget(fresh)], namespace=ns)
    with minion.job() as functions:

        def listed(kind, **more):
            return functions["kubernetes.list_objects"](kind=kind, namespace=ns, **more)

        for kind in ("deploy", "Deployment", "deployments.apps", "deployment.v1.apps"):
            assert [(each["kind"], "status" in each) for each in listed(kind)] == [
                ("Deployment", True)
            ]
        assert len(listed(f"w{fresh}")) == len(listed(f"widgets.{fresh}.example.com")) == 1
        assert len(listed("widgets", api_version=f"{fresh}.example.com/v1")) == 1
        assert {each["apiVersion"] for each in listed("events", all_namespaces=True)} <= {"v1"}
        with pytest.raises(CommandExecutionError, match="ambiguous; set api_version"):
            listed("Widget")
    (found,) = minion.call("kubernetes.api_resources", f"{fresh}.example.com")
    assert (found["name"], found["short_names"]) == ("widgets", [f"w{fresh}"])
    assert "nodes" in [each["name"] for each in minion.call("kubernetes.api_resources", "", False)]


def test_selectors(minion, ask, ns):
    minion.present([configmap("a", {"labels": {"x": ns}}), configmap("b")], namespace=ns)
    name = {"jsonpath": ".metadata.name"}
    assert ask("list_objects", "cm", label_selector={"x": ns}, **name) == ["a"]
    assert ask("list_objects", "cm", field_selector="metadata.name=b", **name) == ["b"]
    everywhere = {"all_namespaces": True, "namespace": "default", "label_selector": f"x={ns}"}
    assert ask("list_objects", "cm", **everywhere, jsonpath="{.items[0].metadata.name}") == "a"
    assert ask("list_objects", "cm", **everywhere, jsonpath="{$.items[0].metadata.name}") == "a"
    assert ask("list_objects", "cm", label_selector="x=none") == []
    with pytest.raises(CommandExecutionError, match="matches nothing in the 0 configmaps"):
        ask("list_objects", "cm", label_selector="x=none", **name)
    assert ask("list_objects", "cm", label_selector="x=none", **name, default=[]) == []


def test_jsonpath_gives_one_value_or_an_error(minion, ask, ns):
    minion.present([SERVICE, secret(key="pässword")], namespace=ns)

    def pick(path, name="web", **more):
        return ask("get_object", "v1", "Service", name, jsonpath=path, **more)

    assert pick(".spec.ports[?(@.name=='admin')].port") == 81
    assert pick("{.spec.ports[*].port}") == [80, 81]
    assert pick("http://{.metadata.name}:{.spec.ports[0].port}") == "http://web:80"
    assert pick(".status.loadBalancer.ingress[0].ip", default=None) is None
    assert pick(".spec.type", "missing", default="none") == "none"
    with pytest.raises(CommandExecutionError, match=f"matches nothing in Service {ns}/web"):
        pick("{.metadata.name}:{.spec.nothing}")
    with pytest.raises(CommandExecutionError, match="not found"):
        pick(".spec.type", "missing")
    with pytest.raises(SaltInvocationError, match="malformed"):
        pick("{.spec[")
    with pytest.raises(SaltInvocationError, match="none around a number"):
        pick(".spec.ports[?(@.port=='80')].name", default="")
    assert ask("get_object", "v1", "Secret", "one", jsonpath=".data.key", decode=True) == "pässword"


def test_values_reach_jinja_slots_and_conditions(minion, cluster, ns):
    minion.present(SERVICE, namespace=ns)
    address = cluster.get("service", "web", ns)["spec"]["clusterIP"]
    results = minion.sls(f"""
        jinja:
          test.nop:
            - name: x
          kubernetes.configmap_present:
            - namespace: {ns}
            - data:
                address: {{{{ salt['kubernetes.get_object'](
                  'v1', 'Service', 'web', '{ns}', jsonpath='.spec.clusterIP') }}}}
        slot:
          test.configurable_test_state:
            - comment: >-
                __slot__:salt:kubernetes.get_object(v1, svc, web, {ns}, jsonpath=.spec.clusterIP)
        skipped:
          test.fail_without_changes:
            - unless:
              - {{fun: kubernetes.exists, args: [svc, web], namespace: {ns}}}
        also-skipped:
          test.fail_without_changes:
            - onlyif:
              - {{fun: kubernetes.exists, kind: svc, name: missing, namespace: {ns}}}
    """)
    assert cluster.get("configmap", "jinja", ns)["data"] == {"address": address}
    assert results["slot"].comment == address
    assert results["skipped"].result is results["also-skipped"].result is True


def test_exists_never_takes_trouble_for_absence(ask, cluster, ns):
    assert ask("exists", "gadgets.example.com", "one") is False
    with pytest.raises(CommandExecutionError, match="did you mean Secret"):
        ask("exists", "secert", "one")
    with pytest.raises(CommandExecutionError, match="did you mean Deployment"):
        ask("exists", "depoy", "one")
    with pytest.raises(CommandExecutionError, match="forbidden"):
        ask("exists", "secret", "one", kubeconfig=cluster.kubeconfig_for(ns))


def test_token_is_asked_for_and_works(minion, ask, cluster, ns):
    minion.present(make("v1", "ServiceAccount", "ci"), namespace=ns)
    token = ask("create_token", "ci", audiences=["vault"], lifetime="2h")
    claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
    assert (claims["aud"], claims["exp"] - claims["iat"]) == (["vault"], 7200)
    review = make("authentication.k8s.io/v1", "TokenReview", "it")
    review["spec"] = {"token": ask("create_token", "ci")}
    reply = json.loads(cluster.kubectl("create", "-o", "json", "-f", "-", stdin=review))
    assert reply["status"]["user"]["username"] == f"system:serviceaccount:{ns}:ci"
    with pytest.raises(CommandExecutionError, match="10 minutes"):
        ask("create_token", "ci", lifetime=60)
    with pytest.raises(CommandExecutionError, match=f"ServiceAccount {ns}/missing not found"):
        ask("create_token", "missing")


def test_can_i(ask, cluster, ns):
    cluster.kubectl("create", "role", "it", "-n", ns, "--verb=get", "--resource=pods/log,deploy")
    subjects = (f"--user={ns}", f"--group=system:serviceaccounts:{ns}")
    cluster.kubectl("create", "rolebinding", "it", "-n", ns, "--role=it", *subjects)
    own = {"kubeconfig": cluster.kubeconfig_for(ns)}
    allowed = [("get", "pods/log"), ("get", "deploy"), ("get", "/healthz")]
    assert [ask("can_i", *request, **own) for request in allowed] == [True] * 3
    denied = [("get", "pods"), ("delete", "deploy"), ("*", "*")]
    assert [ask("can_i", *request, **own) for request in denied] == [False] * 3
    assert ask("can_i", "get", "deploy", all_namespaces=True, **own) is False
    assert ask("can_i", "get", "deploy", service_account="any") is True
    assert ask("can_i", "impersonate", "users") is True
    assert ask("can_i", "get", "deploy", as_user="nobody") is False
    with pytest.raises(SaltInvocationError, match="no argument 'whom'"):
        ask("can_i", "get", "deploy", whom="nobody")


def test_events_hide_what_a_probe_prints_of_a_secret(minion, ask, cluster, ns, needs_node):
    sick = pod()
    probe = {"exec": {"command": ["sh", "-c", "echo no $key; false"]}, "periodSeconds": 1}
    sick["spec"]["containers"][0] |= {"readinessProbe": probe}
    sick["spec"]["containers"][0] |= {"envFrom": [{"secretRef": {"name": "one"}}]}
    cluster.wait_for_account(ns)
    minion.present([secret(key="probed-4711"), sick, deployment(replicas=0)], namespace=ns)
    (warning,) = wait_until(lambda: ask("events", "pod", "one", type="warning"), "the probe")
    assert (warning["object"], warning["reason"]) == (f"Pod {ns}/one", "Unhealthy")
    assert "no <hidden>" in warning["message"]
    user = {"kubeconfig": cluster.kubeconfig_for(ns)}
    for right, unread in (("events", "its Pod"), ("pods", "the Secret one")):
        cluster.kubectl("create", "role", right, "-n", ns, "--verb=get,list", f"--resource={right}")
        cluster.kubectl("create", "rolebinding", right, "-n", ns, f"--role={right}", f"--user={ns}")
        (unseen,) = ask("events", "pod", "one", type="warning", **user)
        assert (
            unseen["message"] == f"<hidden>, as it may quote a Secret and {unread} cannot be read"
        )
    reasons = [each["reason"] for each in ask("events")]
    assert reasons.index("Scheduled") < reasons.index("Unhealthy")
    assert ask("events", "deploy", "one") == []
    assert ask("events", "node")
    minion.absent(sick, namespace=ns)
