"""Values that are missing from pillar, or could be read in two ways."""

import base64
import json

import pytest
from salt.exceptions import CommandExecutionError, SaltInvocationError

from tests.charts import hook, write_chart
from tests.objects import configmap, make, secret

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


@pytest.mark.parametrize("missing", MISSING)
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


def test_none_is_found_in_a_block_a_hook_and_a_patch(deployer, minion, cluster, ns):
    minion.present(secret("db", password="the-real-one"), namespace=ns)
    typed = minion.state("secret_present", name="db", namespace=ns, data={"password": "None\n"})
    assert "data.password is None, " in typed.comment
    inline = minion.present(secret("db", password="None\n"), namespace=ns)
    assert "stringData.password is None, " in inline.comment
    early = hook(secret("early", password="{{ .Values.password }}"), "pre-install")
    chart = write_chart(minion, ns, early=early)
    assert "the hook Secret early" in deployer.refusal(source=chart, values={"password": "None"})
    assert "'values' must not be None" in deployer.refusal(source=chart, values=None)
    patch = {"stringData": {"password": "None"}}
    with pytest.raises(CommandExecutionError, match="password is None"):
        minion.call("kubernetes.patch_object", "Secret", "db", patch, namespace=ns)
    assert values(cluster, ns) == {"password": b"the-real-one"}


def test_missing_map_removes_no_key(app, minion):
    def db(**fields):
        return make("v1", "Secret", "db", **fields)

    for attempt in (lambda it: minion.present(it, namespace=app.ns), app.attempt):
        assert attempt(db(stringData={"password": "the-real-one"})).result is True
        assert "stringData is null" in attempt(db(stringData=None)).comment
        assert values(app.cluster, app.ns) == {"password": b"the-real-one"}
    assert app.deploy(db(stringData={})).changes
    app.patch("secret", "db", stringData={"token": "a-controllers"})
    assert app.deploy(db(data=None)).is_unchanged


def test_missing_selector_selects_no_other_pods(minion, ns):
    for test, selector in ((False, {"app": "web"}), (True, None)):
        result = minion.state(
            "service_present", test, namespace=ns, spec={"ports": [80], "selector": selector}
        )
    assert "spec.selector is null" in result.comment
    expression = {"key": "app", "operator": "NotIn", "values": ["None"]}
    for selector in ({"matchLabels": None}, {"matchExpressions": [expression]}):
        policy = make("networking.k8s.io/v1", "NetworkPolicy", "it", spec={"podSelector": selector})
        assert "missing pillar value" in minion.present(policy, namespace=ns).comment


def test_next_plain_password_of_a_source_does_not_turn_into_bytes(minion, cluster, ns):
    def present(password):
        source = minion.write(f"{ns}.yaml", f"kind: Secret\ndata: {{password: {password}}}")
        return minion.state("secret_present", name="db", namespace=ns, source=source)

    minion.state("secret_present", name="db", namespace=ns, string_data={"password": "hunter22"})
    kept = present("hunter22")
    assert (kept.is_unchanged, "move it to stringData" in kept.warnings[0]) == (True, True)
    assert present("hunter23").result is False
    assert (present("/w==").result, values(cluster, ns)) == (True, {"password": b"\xff"})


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


def test_key_without_a_value_in_a_plain_file_is_empty_but_empties_no_password(minion, ns):
    source = {"source": minion.write(f"{ns}.yaml", SECRET.replace("VALUE", "")), "namespace": ns}
    assert minion.present(**source).changes
    minion.present(secret("db", password="the-real-one"), namespace=ns)
    assert "stringData.password is null" in minion.present(**source).comment


def test_chart_may_render_nulls_of_its_own(deployer):
    assert deployer.deploy(
        source=write_chart(deployer.minion, deployer.ns, a=configmap(x=None), b=secret(y=None))
    ).changes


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


def test_data_in_doubt_is_refused_unless_the_live_secret_says_how_to_read_it(minion, cluster, ns):
    def present(**arguments):
        return minion.state("secret_present", name="db", namespace=ns, **arguments)

    refused = present(data={"user": "Mike"})
    assert refused.result is False
    assert all(word in refused.comment for word in ("data.user", "string_data", "encoded_data"))
    assert "Mike" not in refused.comment
    for argument, held in {"string_data": b"Mike", "encoded_data": b"2)\x1e"}.items():
        assert not present(**{argument: {"user": "Mike"}}).warnings
        kept = present(data={"user": "Mike"})
        assert (kept.is_unchanged, values(cluster, ns)) == (True, {"user": held})
        assert "could be plain text or base64" in kept.warnings[0]
    assert "is not base64" in present(encoded_data={"user": "no!"}).comment


def test_secret_for_another_namespace_does_not_land_in_default(minion, cluster, ns):
    source = minion.write(f"{ns}.json", make("v1", "Secret", ns, {"namespace": ns}))
    result = minion.state("secret_present", name=ns, source=source)
    assert (result.result, cluster.get("secret", ns)) == (False, None)
    cluster.kubectl("create", "secret", "generic", ns, "-n", "default")
    assert minion.state("secret_present", name=ns, source=source).result is True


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


def test_unknown_argument_stops_a_deploy_and_salts_own_do_not(deployer):
    deployer.deploy(configmap("a"), configmap("b"))
    assert "has no argument 'keep_old'" in deployer.refusal(configmap("a"), keep_old=True)
    assert deployer.names() == {"a", "b"}
    beside = {"unless": "false", "cwd": "/", "env": [{"A": "b"}], "shell": "/bin/sh", "root": "/"}
    result = deployer.deploy(configmap("a"), success_retcodes=[7], **beside)
    assert (result.warnings, deployer.names()) == ([], {"a"})
