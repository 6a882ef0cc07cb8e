"""What an app's history stores, and what a deploy or a rollback shows of earlier revisions."""

import base64
import collections
import gzip
import json
import random
from pathlib import Path

import pytest
from salt.exceptions import CommandExecutionError

from tests.apps import App
from tests.charts import write_chart
from tests.harness.faults import always, status
from tests.objects import configmap, deployment, make, namespace, secret, unready

# What release 0.1.0 stored for an app with the revisions "first" and "second", and its objects.
FORMAT_1 = Path(__file__).with_name("fixtures") / "app-format-1.json"
PARTS = "salt-k8s-bridge/parts"
WEB = deployment(env=[{"name": "LOGIN", "value": "{{ .Values.password }}"}])


def theirs(ns, value):
    return make("v1", "Secret", "db", {"namespace": ns}, stringData={"password": value})


def stored_in(cluster, ns):
    """Return all the text that Salt's own Secrets hold in a namespace."""
    listed = json.loads(cluster.kubectl("get", "secrets", "-n", ns, "-ojson"))["items"]
    parts = collections.defaultdict(bytes)
    for each in listed:
        for data in each["data"].values() if each["type"].startswith("salt-k8s-bridge/") else ():
            parts[each["metadata"]["name"].rpartition(".")[0]] += base64.b64decode(data)
    return "".join(gzip.decompress(each).decode() for each in parts.values())


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def password_in(cluster, ns):
    return base64.b64decode(cluster.get("secret", "db", ns)["data"]["password"]).decode()


def test_rollback_hides_the_passwords_of_both_revisions(deployer):
    chart = write_chart(deployer.minion, deployer.ns, web=WEB)
    results = [
        deployer.deploy(source=chart, values={"password": each})
        for each in ("first-pw", "second-pw")
    ]
    results += [deployer.roll_back(test=True), deployer.roll_back()]
    write_chart(deployer.minion, deployer.ns, web=WEB, never=unready())
    failed = deployer.attempt(
        source=chart, values={"password": "third-pw"}, rollback_on_failure=True
    )
    assert "LOGIN" in str(failed.changes["rollback"])
    assert "-pw" not in str([results, failed])


def test_password_that_leaves_a_chart_is_not_shown(deployer):
    chart = write_chart(deployer.minion, deployer.ns, settings=WEB)
    deployer.deploy(source=chart, values={"password": "first-pw"})
    write_chart(deployer.minion, deployer.ns, settings=deployment())
    for test in (True, False):
        shown = str(deployer.deploy(source=chart, test=test))
        assert ("LOGIN" in shown, "first-pw" in shown) == (True, False)


def test_password_that_leaves_the_chart_of_a_manifest_is_not_shown(minion, ns):
    named = deployment(env=[{"name": "DB_PASSWORD", "value": "{{ .Values.password }}"}])
    chart = {"source": write_chart(minion, ns, settings=named), "namespace": ns}
    minion.present(values={"password": "first-pw"}, **chart)
    write_chart(minion, ns, settings=deployment())
    shown = str([minion.call("kubernetes.diff", **chart), minion.present(**chart)])
    assert ("DB_PASSWORD" in shown, "first-pw" in shown) == (True, False)


def test_password_in_a_url_is_hidden(deployer):
    chart = write_chart(deployer.minion, deployer.ns)
    results = [
        deployer.deploy(source=chart, values={"greeting": each})
        for each in ("postgres://app:s3cretpw@db/x", "jdbc:mysql://db/x?user=a&password=0th3rpw")
    ]
    assert "greeting" in str(results)
    assert not [each for each in ("s3cretpw", "0th3rpw") if each in str(results)]


def test_restart_rollback_and_export_heed_mask_fields(minion, ns):
    for value in ("first-pw", "second-pw"):
        minion.present(deployment(env=[{"name": "LOGIN", "value": value}]), namespace=ns)
    hide = {"namespace": ns, "mask_fields": "spec.template.spec.containers[*].env[*].value"}
    exported = minion.call("kubernetes.export", "deployment", **hide)
    assert exported.startswith(
        '# spec.template.spec.containers[name="main"].env[name="LOGIN"].value is left out'
    )
    shown = [
        exported,
        minion.call("kubernetes.restart", "deployment", "web", **hide),
        minion.call("kubernetes.rollback", "web", **hide),
    ]
    assert all("LOGIN" in str(each) and "-pw" not in str(each) for each in shown), shown


def test_history_keeps_a_secret_in_its_own_namespace(app, cluster, fresh):
    for value in ("first-pw", "second-pw", "third-pw"):
        app.deploy(namespace(fresh), theirs(fresh, value), secret(key="at-home"), history_limit=2)
    assert encoded("at-home") in stored_in(cluster, app.ns)
    kept = [
        [encoded(f"{each}-pw") in stored_in(cluster, ns) for each in ("first", "second", "third")]
        for ns in (app.ns, fresh)
    ]
    assert kept == [[False] * 3, [False, True, True]]

    app.call("rename_app", new_name="store")
    renamed = app.other("store")
    renamed.call("rollback_app")
    assert password_in(cluster, fresh) == "second-pw"
    renamed.remove()
    assert cluster.kubectl("get", "secrets", "-n", fresh, "-oname") == ""


def test_rollback_whose_values_went_with_their_namespace_writes_nothing(app, cluster, fresh):
    app.deploy(configmap(key="old"), namespace(fresh), theirs(fresh, "first-pw"))
    app.deploy(configmap(key="new"), prune_data=True)
    with pytest.raises(CommandExecutionError, match=f"in the namespace '{fresh}' were kept there"):
        app.call("rollback_app")
    assert (app.get("configmap", "one")["data"], len(app.outcomes())) == ({"key": "new"}, 2)


def test_rollback_refuses_values_that_were_swapped(app, cluster, fresh):
    for value in ("first-pw", "second-pw"):
        app.deploy(namespace(fresh), theirs(fresh, value))
    flags = ("-n", fresh, "--field-selector=type=salt-k8s-bridge/app-set", "-ojson")
    one, other = json.loads(cluster.kubectl("get", "secrets", *flags))["items"]
    one["data"], other["data"] = other["data"], one["data"]
    for each in (one, other):
        cluster.kubectl("replace", "-f-", stdin=each)
    with pytest.raises(CommandExecutionError, match="have been altered"):
        app.call("rollback_app")


@pytest.fixture
def old_app(minion, cluster):
    names = ("format-1", "format-1-db")
    cluster.kubectl("delete", "namespace", *names, "--ignore-not-found")
    for name in names:
        cluster.create_namespace(name)
    cluster.kubectl("create", "-f", FORMAT_1)
    return App(minion, cluster, names[0])


def test_format_1_opens_rolls_back_and_is_migrated(old_app, cluster):
    app, home, other = old_app, "format-1", "format-1-db"
    assert app.outcomes() == {1: "succeeded", 2: "succeeded"}
    assert app.deploy(configmap(key="second"), theirs(other, "second-pw"), test=True).is_unchanged
    assert encoded("first-pw") in stored_in(cluster, home)

    for revision, word in ((1, "first"), (2, "second"), (1, "first")):
        assert app.call("rollback_app", revision=revision)["restores"] == revision
        assert password_in(cluster, other) == f"{word}-pw"
        assert app.get("configmap", "one")["data"] == {"key": word}
        assert not [
            each for each in ("first-pw", "second-pw") if encoded(each) in stored_in(cluster, home)
        ]
    app.remove()
    assert stored_in(cluster, home) + stored_in(cluster, other) == ""


def test_large_set_of_format_1_outlasts_a_migration_that_stops_halfway(old_app, cluster, proxy):
    name, size = "salt-app-set.shop.1.", 512 << 10
    part = old_app.get("secret", name + "1")
    stored = json.loads(gzip.decompress(base64.b64decode(part["data"]["set"])))
    noise = base64.b64encode(random.Random(1).randbytes(size + 9999)).decode()
    stored["objects"].append(configmap("large", {"namespace": old_app.ns}, noise=noise))
    packed = gzip.compress(json.dumps(stored).encode())
    old_app.kubectl("delete", "secret", name + "1")
    for number, chunk in enumerate((packed[:size], packed[size:]), 1):
        metadata = {"labels": part["metadata"]["labels"], "annotations": {PARTS: "2"}}
        fields = {"type": part["type"], "data": {"set": base64.b64encode(chunk).decode()}}
        old_app.kubectl(
            "create", "-f-", stdin=make("v1", "Secret", f"{name}{number}", metadata, **fields)
        )

    db = theirs("format-1-db", "second-pw")
    first_part = always(
        status(403, "Forbidden"), lambda it: it.is_write and it.path.endswith(name + "1")
    )
    with proxy.following(first_part):
        assert (
            "still holds Secrets"
            in old_app.deploy(configmap(key="3"), db, host=proxy.url).warnings[0]
        )
    assert old_app.call("rollback_app", revision=1, test=True)["changes"]
    assert not old_app.deploy(configmap(key="4"), db).warnings
    assert {each for each in old_app.names("secrets") if name in each} == {name + "1", name + "3"}
    assert encoded("first-pw") not in stored_in(cluster, old_app.ns)
    old_app.call("rollback_app", revision=1)
    assert old_app.get("configmap", "large")["data"]["noise"] == noise
    assert password_in(cluster, "format-1-db") == "first-pw"
