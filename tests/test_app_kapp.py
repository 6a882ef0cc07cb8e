"""What people bring along from kapp."""

import copy
import json
import logging
import threading

import pytest

from tests.apps import PART_OF, kapp, kapp_config
from tests.objects import configmap, crd, deployment, job, make, secret, widget

EVERYTHING = [{"allMatcher": {}}]
SCOPE = {"kapp.k14s.io/app": "1700000000"}


def as_kapp_deploys(app, manifest):
    manifest = copy.deepcopy(manifest)
    labels = SCOPE | {"kapp.k14s.io/association": "v1.abc"}
    manifest["metadata"]["labels"] = labels
    if manifest["kind"] == "Deployment":
        manifest["spec"]["selector"]["matchLabels"] = {"app": "web"} | SCOPE
        manifest["spec"]["template"]["metadata"]["labels"] = {"app": "web"} | labels
    if manifest["kind"] == "Service":
        manifest["spec"]["selector"] |= SCOPE
    app.kubectl("create", "--field-manager=kapp", "-f", "-", stdin=manifest)


def test_kapps_objects_are_adopted_without_a_restart(app):
    service = make(
        "v1", "Service", "web", spec={"selector": {"app": "web"}, "ports": [{"port": 1}]}
    )
    settings = kapp(configmap(), versioned="")
    probed = {"readinessProbe": {"tcpSocket": {"port": 80}}}
    as_kapp_deploys(app, settings | {"metadata": settings["metadata"] | {"name": "one-ver-7"}})
    as_kapp_deploys(app, deployment(envFrom=[{"configMapRef": {"name": "one-ver-7"}}], **probed))
    as_kapp_deploys(app, service)
    before = app.get("deployment", "web")["spec"]

    uses = {"envFrom": [{"configMapRef": {"name": "one"}}]}
    app.deploy(service, settings, deployment(**uses, **probed), force_conflicts=False)
    assert app.get("deployment", "web")["spec"] == before
    assert app.get("service", "web")["spec"]["selector"] == {"app": "web"} | SCOPE
    assert app.deploy(service, settings, deployment(**uses, **probed)).is_unchanged

    app.deploy(service, settings, deployment(**uses))
    assert "readinessProbe" not in json.dumps(app.get("deployment", "web")["spec"])
    renamed = deployment() | {"metadata": {"name": "new"}}
    app.deploy(service, renamed)
    assert app.get("service", "web")["spec"]["selector"] == {"app": "web"}


def test_versions_are_named_referred_to_and_collected_in_the_same_run(app):
    reference = "{apiVersion: v1, kind: ConfigMap, name: one}"
    user = kapp(deployment(envFrom=[{"configMapRef": {"name": "one"}}]))
    user["spec"]["template"]["spec"]["imagePullSecrets"] = [{"name": "one"}]
    others = [user, kapp(secret(key="x"), versioned="", versioned_keep_original="")]
    others.append(kapp(configmap("note"), versioned_explicit_ref=reference))
    for number in (1, 2, 3):
        settings = kapp(configmap(key=str(number)), versioned="", num_versions="2")
        app.deploy(settings, *others)
    assert app.deploy(settings, *others).is_unchanged
    assert app.names() == {"one-ver-2", "one-ver-3", "note"}
    assert {"one", "one-ver-1"} < app.names("secrets")
    spec = app.get("deployment", "web")["spec"]["template"]["spec"]
    assert spec["containers"][0]["envFrom"] == [{"configMapRef": {"name": "one-ver-3"}}]
    assert spec["imagePullSecrets"] == [{"name": "one-ver-1"}]
    assert "name: one-ver-3" in str(app.get("configmap", "note")["metadata"]["annotations"])
    app.deploy(others[-1])
    assert app.names() == {"note"}


@pytest.mark.parametrize(
    ("strategy", "immutable", "outcome"),
    [
        ("", False, "updated"),
        ("fallback-on-replace", False, "updated"),
        ("fallback-on-replace", True, "replaced"),
        ("always-replace", False, "replaced"),
        ("skip", False, None),
    ],
)
def test_update_strategy(app, strategy, immutable, outcome):
    def version(value):
        return kapp(configmap(key=value), update_strategy=strategy) | {"immutable": immutable}

    app.deploy(kapp(version("1"), create_strategy="fallback-on-update"))
    changes = app.deploy(version("2")).changes
    assert (changes["applied"][app.key("one")].split()[0] if changes else None) == outcome
    assert app.deploy(version("2")).is_unchanged
    assert app.remove().changes["deleted"]


def test_misspelt_strategy_is_refused(app):
    assert "must be empty or one of orphan" in app.refusal(
        kapp(configmap(), delete_strategy="keep")
    )


def test_nonce_and_renewal_force_updates(app):
    objects = [
        kapp(configmap("nonce"), nonce=""),
        kapp(configmap("fresh"), renew_duration="1h"),
        kapp(configmap("stale"), renew_duration="0s"),
    ]
    app.deploy(*objects)
    stale = {"kapp.k14s.io/last-renewed-time": "2020-01-01T00:00:00Z"}
    app.patch("configmap", "stale", metadata={"annotations": stale})
    assert app.deploy(*objects).changes["applied"].keys() == {app.key("nonce"), app.key("stale")}


def test_exists_and_noop_are_never_written_or_deleted(app, fresh):
    outline = crd(fresh)
    outline["spec"] = {"group": outline["spec"]["group"], "names": {"kind": "Widget"}}
    outline["spec"] |= {"scope": "Namespaced", "versions": [{"name": "v1"}]}
    objects = [kapp(outline, exists=""), widget(fresh), kapp(configmap("idle"), noop="")]
    preview = app.deploy(*objects, test=True)
    assert "This would wait for CustomResourceDefinition" in preview.comment
    assert "it does not exist" in app.refusal(*objects, timeout=1)
    threading.Timer(1, lambda: app.kubectl("create", "-f", "-", stdin=crd(fresh))).start()
    assert len(app.deploy(*objects).changes["applied"]) == 1
    assert app.deploy(*objects).is_unchanged
    assert app.names() == set()
    app.remove(prune_data=True)
    assert "labels" not in app.get("crd", outline["metadata"]["name"])["metadata"]


def test_member_that_becomes_noop_outlives_the_app(app):
    app.deploy(configmap())
    assert app.deploy(kapp(configmap(key="new"), noop="")).is_unchanged
    app.remove()
    assert app.get("configmap", "one")["data"] == {"key": "value"}


def test_logs_of_a_deploy_are_shown_without_secrets(app, caplog, needs_node):
    talker = job("echo migrating with $key; printf done")
    pod = talker["spec"]["template"]
    pod["metadata"] = {"annotations": {"kapp.k14s.io/deploy-logs": ""}}
    pod["spec"]["containers"][0]["envFrom"] = [{"secretRef": {"name": "one"}}]
    app.kubectl("create", "-f", "-", stdin=secret(key="not-the-apps-4711"))
    with caplog.at_level(logging.INFO, "saltext.k8s_bridge.host"):
        app.deploy(talker, job("echo quiet", "quiet"))
    lines = [line.split(" | ")[1] for line in caplog.messages if ", main | " in line]
    assert lines == ["migrating with <hidden>", "done"]


def test_logs_of_a_cronjob_are_shown_up_to_a_line_that_is_too_long(app, caplog, needs_node):
    run = job("echo tick; head -c 1100000 /dev/zero | tr '\\0' x; echo; echo tock", "clock-1")
    spec = {"schedule": "0 0 30 2 *", "jobTemplate": {"spec": run["spec"]}}
    with caplog.at_level(logging.INFO, "saltext.k8s_bridge.host"):
        # The Job has a name like those that the CronJob would make.
        app.deploy(kapp(make("batch/v1", "CronJob", "clock", spec=spec), deploy_logs=""), run)
    lines = [line.split(" | ")[1] for line in caplog.messages if ", main | " in line]
    assert lines == ["tick", "(a line is over 1 MiB, so no more are shown)"]


def test_config_labels_masks_and_rebases(app):
    rule = {"type": "copy", "sources": ["existing", "new"], "resourceMatchers": EVERYTHING}
    config = kapp_config(
        additionalLabels={"team": "shop"},
        diffMaskRules=[{"path": ["data", "pin"], "resourceMatchers": EVERYTHING}],
        rebaseRules=[rule | {"path": ["data", "seed"]}],
    )
    app.deploy(config, configmap(pin="1234", seed="first"))
    assert app.deploy(config, configmap(pin="1234", seed="second")).is_unchanged
    changed = app.deploy(config, configmap(pin="5678", seed="third"))
    assert (
        changed.changes["applied"][app.key("one")] == "updated\n~ data.pin: changed (value hidden)"
    )
    live = app.get("configmap", "one")
    assert live["data"] == {"pin": "5678", "seed": "first"}
    assert live["metadata"]["labels"].keys() == {"team", PART_OF}


def test_what_a_config_has_beyond_that_is_named(app):
    text = json.dumps(kapp_config(templateRules=[], rebaseRules=[{"ytt": {}}]))
    holder = configmap(metadata={"labels": {"kapp.k14s.io/config": ""}}, **{"config.yml": text})
    warnings = "\n".join(app.deploy(holder).warnings)
    assert "has a rebase rule with ytt, which is not supported" in warnings
    assert "has templateRules, which is not supported" in warnings
    assert app.names() == {"one"}


def test_config_wait_rules(app, fresh):
    definition = crd(fresh)
    schema = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    schema["x-kubernetes-preserve-unknown-fields"] = True
    conditions = [
        {"type": kind, "status": "True", effect: True}
        for kind, effect in (("Up", "success"), ("Bad", "failure"), ("Begun", "unblockChanges"))
    ]
    rule = {"conditionMatchers": conditions, "resourceMatchers": [{"customResourceMatcher": {}}]}
    later = kapp(configmap(), change_rule="upsert after upserting widgets")
    objects = [
        kapp_config(waitRules=[rule]),
        definition,
        kapp(widget(fresh), change_group="widgets"),
    ]

    def report(kind):
        status = {"conditions": [{"type": kind, "status": "True"}]}
        app.patch(definition["metadata"]["name"], "one", status=status)

    app.deploy(*objects, wait=False)
    report("Bad")
    assert "Bad is True" in app.refusal(*objects, later)
    assert app.call("show_app")["status"] == "failed"
    assert app.names() == set()
    report("Begun")
    assert "it has no condition Up=True" in app.refusal(*objects, later, timeout=1)
    assert app.names() == {"one"}
    report("Up")
    assert app.deploy(*objects, later).is_unchanged
    assert app.call("show_app")["outcome"] == "succeeded"
