"""Values that are missing from pillar, or could be read in two ways."""

import base64
import json

import pytest
from salt.exceptions import SaltInvocationError

from tests.charts import write_chart
from tests.objects import configmap, secret

# What each renders to: the text None, null, and null.
MISSING = ["{{ pillar.get('gone') }}", "{{ salt['pillar.get']('gone') }}", "{{ None | json }}"]
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  password: VALUE\n"


def values(cluster, ns, name="db"):
    found = cluster.get("secret", name, ns)["data"]
    return {key: base64.b64decode(value) for key, value in found.items()}


def sls(ns, **states):
    """Each state is a function, and its arguments as lines of YAML."""
    return "".join(
        f"{name}:\n  kubernetes.{function}:\n    - namespace: {ns}\n"
        + "".join(f"    - {line}\n" for line in lines)
        for name, (function, *lines) in states.items()
    )


@pytest.mark.parametrize("missing", [*MISSING, "{{ salt['pillar.get']('gone') | json }}"])
def test_missing_value_never_replaces_a_password(minion, cluster, ns, missing):
    minion.present(secret("db", password="the-real-one"), namespace=ns)
    source = minion.write(f"{ns}.yaml", SECRET.replace("VALUE", missing))
    template = SECRET.replace("VALUE", "{{ .Values.password | quote }}")
    chart = write_chart(minion, ns, settings=template)
    inline = "manifest:\n        " + SECRET.replace("\n", "\n        ").replace("VALUE", missing)
    given = f":\n        password: {missing}"
    from_file = (f"source: {source}", "template: jinja")
    results = minion.sls(
        sls(
            ns,
            data=("secret_present", "name: db", "data" + given),
            plain=("secret_present", "name: db", "string_data" + given),
            encoded=("secret_present", "name: db", "encoded_data" + given),
            typed_file=("secret_present", "name: db", *from_file),
            inline=("manifest_present", inline),
            file=("manifest_present", *from_file),
            app=("app_present", *from_file),
            part=("secret_data_present", "object: db", "data" + given),
            chart=("app_present", f"source: {chart}", "values" + given),
            release=(
                "helm_release_present",
                f"chart: {chart}",
                "take_over: true",
                "values" + given,
            ),
        )
    )
    for name, result in results.items():
        assert (result.result, "password" in result.comment) == (False, True), (name, result)
    assert values(cluster, ns) == {"password": b"the-real-one"}


def test_word_none_stays_where_it_is_and_can_be_given_in_base64(minion, cluster, ns):
    address = {"name": "db", "namespace": ns}
    assert minion.state("secret_present", encoded_data={"samesite": "Tm9uZQ=="}, **address).changes
    for result in (
        minion.state("secret_present", data={"samesite": "None"}, **address),
        minion.state("secret_present", data={"samesite": None}, **address),
        minion.present(secret("db", samesite="None"), namespace=ns),
    ):
        assert result.is_unchanged, result
        assert "samesite is " in result.warnings[0]
    assert values(cluster, ns) == {"samesite": b"None"}


def test_configmap_refuses_null_and_takes_the_word_none(minion, cluster, ns):
    for result in (
        minion.state("configmap_present", name="one", namespace=ns, data={"mode": None}),
        minion.present(configmap(mode=None), namespace=ns),
    ):
        assert (result.result, "data.mode is null" in result.comment) == (False, True)
    assert minion.present(configmap(mode=None), namespace=ns, ignore_fields="data.mode").result
    assert minion.present(configmap(mode="None", empty=""), namespace=ns).result is True
    assert cluster.get("configmap", "one", ns)["data"] == {"mode": "None", "empty": ""}


@pytest.mark.parametrize("missing", MISSING[:2])
def test_missing_namespace_selector_or_cluster_is_refused(minion, cluster, ns, missing):
    results = minion.sls(f"""
        typed:
          kubernetes.configmap_absent:
            - namespace: {missing}
        ready:
          kubernetes.object_ready:
            - kind: ConfigMap
            - namespace: {missing}
        in-manifest:
          kubernetes.app_present:
            - namespace: {ns}
            - manifest:
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: one
                  namespace: {missing}
        service:
          kubernetes.service_present:
            - namespace: {ns}
            - spec:
                ports: [80]
                selector:
                  app: {missing}
        policy:
          kubernetes.manifest_present:
            - namespace: {ns}
            - manifest:
                apiVersion: networking.k8s.io/v1
                kind: NetworkPolicy
                metadata: {{name: policy}}
                spec:
                  podSelector:
                    matchLabels:
                      app: {missing}
        listed:
          module.run:
            - kubernetes.pods:
              - label_selector: {missing}
        alias:
          kubernetes.configmap_present:
            - namespace: {ns}
            - cluster: {missing}
        context:
          kubernetes.configmap_present:
            - namespace: {ns}
            - context: {missing}
        file:
          kubernetes.configmap_present:
            - namespace: {ns}
            - kubeconfig: {missing}
    """)
    for name, result in results.items():
        assert (result.result, "missing pillar value" in result.comment) == (False, True), name
    assert cluster.kubectl("get", "services,netpol,secrets", "-n", ns, "-oname") == ""


def test_headless_service_keeps_its_none(minion, cluster, ns):
    spec = "{clusterIP: None, ports: [{port: 80}]}"
    manifest = f"manifest: {{apiVersion: v1, kind: Service, metadata: {{name: b}}, spec: {spec}}}"
    minion.sls(sls(ns, a=("service_present", f"spec: {spec}"), b=("manifest_present", manifest)))
    assert [cluster.get("svc", name, ns)["spec"]["clusterIP"] for name in "ab"] == ["None"] * 2


@pytest.mark.parametrize("kind", ["ConfigMap", "Secret"])
def test_words_of_a_source_keep_their_spelling(minion, cluster, ns, kind):
    def stored():
        if kind == "Secret":
            return {key: value.decode() for key, value in values(cluster, ns).items()}
        return cluster.get("configmap", "db", ns)["data"]

    text = f"kind: {kind}\ndata: {{a: true, b: yes, c: null, d: Off, port: 5432, old: true}}"
    state = {"name": "db", "namespace": ns, "source": minion.write(f"{ns}.yaml", text)}
    old = secret("db", old="True") if kind == "Secret" else configmap("db", old="True")
    cluster.kubectl("create", "-n", ns, "-f-", stdin=old)
    function = f"{kind.lower()}_present"
    assert minion.state(function, **state).result is True
    words = {"a": "true", "b": "yes", "c": "null", "d": "Off"}
    assert stored() == words | {"port": "5432", "old": "True"}
    again = minion.state(function, **state)
    assert again.is_unchanged
    assert ["data.old is stored as Python spells it" in each for each in again.warnings] == [True]


def test_hashed_name_of_the_old_spelling_stays(minion, ns):
    state = {"name": "one", "namespace": ns, "append_hash": True}
    assert minion.state("configmap_present", data={"on": True}, **state).changes
    source = minion.write(f"{ns}.yaml", "kind: ConfigMap\ndata: {'on': true}")
    assert minion.state("configmap_present", source=source, **state).is_unchanged


def test_only_calls_of_saltext_kubernetes_ignore_an_unknown_argument(minion, outside_files):
    theirs = json.loads((outside_files / "compat/surface.json").read_text())
    with minion.job() as functions:
        for name, spec in functions["sys.argspec"]("kubernetes.*").items():
            if name not in theirs["modules"] and spec["kwargs"]:
                given = dict.fromkeys(
                    (spec["args"] or [])[: -len(spec["defaults"] or ()) or None], "x"
                )
                with pytest.raises(SaltInvocationError, match="has no argument 'colour'"):
                    functions[name](colour="red", **given)
