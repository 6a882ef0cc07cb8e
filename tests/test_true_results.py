"""Runs that must not pass for a success."""

import email.utils
import json
import re
import threading
import time

import pytest

from tests.apps import claim
from tests.charts import failing_hook, hook, write_chart
from tests.harness.faults import forward
from tests.harness.processes import wait_until
from tests.kinds import install_gateway_api
from tests.objects import annotated, configmap, job, make, unready


@pytest.mark.usefixtures("needs_node")
def test_criteria_of_an_app_are_not_those_of_its_hooks(app, minion):
    chart = write_chart(minion, app.ns, values={"status": 1}, check=failing_hook("pre-install"))
    comment = app.refusal(source=chart, wait_for="jsonpath={.metadata.name}")
    assert ("the table is locked" in comment, app.names()) == (True, set())


@pytest.mark.usefixtures("needs_node")
def test_job_that_expires_unseen_fails_until_retry_failed(deployer):
    unseen = job("exit 1", ttlSecondsAfterFinished=0)
    deployer.deploy(unseen, wait=False)
    wait_until(lambda: not deployer.get("job", "once"), "the Job to expire")
    for test in (True, False):
        assert "its outcome is unknown" in deployer.refusal(unseen, wait=False, test=test)
    assert deployer.get("job", "once") is None
    assert "once failed" in deployer.refusal(unseen, retry_failed=True)


@pytest.mark.usefixtures("needs_node")
@pytest.mark.parametrize("wait", [True, False])
def test_job_that_a_later_run_sees_succeed_may_expire(deployer, wait):
    seen = job("sleep 1", ttlSecondsAfterFinished=600)
    deployer.deploy(seen, wait=False)
    if not wait:
        deployer.kubectl("wait", "--for=condition=Complete", "job/once", "--timeout=60s")
    assert deployer.deploy(seen, wait=wait).is_unchanged
    deployer.kubectl("delete", "job", "once")  # as its time to live would
    assert deployer.deploy(seen).is_unchanged


def test_job_that_outlasts_a_timeout_is_not_run_again_unasked(deployer):
    slow = job("true", suspend=True, ttlSecondsAfterFinished=0)
    slow = annotated(slow, {"pulumi.com/timeoutSeconds": "1"})
    deployer.deploy(configmap())
    assert "Timeout" in deployer.refusal(slow)
    deployer.kubectl("delete", "job", "once")
    assert "its outcome is unknown" in deployer.refusal(slow)
    assert "its outcome is unknown" in deployer.refusal(slow, configmap(), wait=False)
    assert deployer.get("job", "once") is None
    assert deployer.deploy(slow, retry_failed=True, wait=False).changes["applied"]


def test_job_of_unknown_outcome_does_not_hold_up_a_rollback(deployer):
    unseen = job("true", suspend=True, ttlSecondsAfterFinished=0)
    for value in ("old", "new"):
        deployer.deploy(unseen, configmap(key=value), wait=False)
    deployer.kubectl("delete", "job", "once")
    deployer.roll_back(timeout=20)
    assert deployer.get("configmap", "one")["data"] == {"key": "old"}
    assert "its outcome is unknown" in deployer.refusal(unseen, configmap(key="old"))
    assert deployer.get("job", "once") is None


def test_job_that_was_never_made_is_made_by_the_next_run(app):
    after = {"config.kubernetes.io/depends-on": f"/namespaces/{app.ns}/Service/lb"}
    held = annotated(job("true", suspend=True, ttlSecondsAfterFinished=0), after)
    app.refusal(unready(), held)
    app.patch("service", "lb", "--subresource=status", status={"loadBalancer": {"ingress": [{}]}})
    assert (
        app.key("once", "batch/v1/Job")
        in app.deploy(unready(), held, wait=False).changes["applied"]
    )


def test_rollback_that_has_waited_for_the_lease_plans_anew(deployer, proxy):
    for value in ("old", "new"):
        deployer.deploy(configmap("same"), configmap(key=value))
    name = {"app": "salt-app.shop", "release": "salt-helm.shop"}[deployer.noun]
    deployer.kubectl("delete", "leases", "--all")
    held = {"holderIdentity": "rival", "leaseDurationSeconds": 600}
    deployer.kubectl(
        "create", "-f-", stdin=make("coordination.k8s.io/v1", "Lease", name, spec=held)
    )
    once = threading.Lock()

    def finish_as_the_rival(exchange):
        forward(exchange)
        deployer.kubectl("delete", f"lease/{name}", "configmap/same")

    def at_the_lease(request):
        return (
            finish_as_the_rival
            if name in request.path and "/leases" in request.path and once.acquire(False)
            else None
        )

    with proxy.following(at_the_lease):
        deployer.roll_back(host=proxy.url)
    assert deployer.names() == {"same", "one"}
    assert deployer.get("configmap", "one")["data"] == {"key": "old"}


def test_objects_are_planned_anew_after_the_hooks(deployer, proxy):
    def chart(value):
        early = hook(configmap("early", key=value), "pre-upgrade")
        return write_chart(deployer.minion, deployer.ns, same=configmap("same"), early=early)

    def delete_as_a_hook_might(exchange):
        deployer.kubectl("delete", "configmap", "same")
        forward(exchange)

    deployer.deploy(source=chart("1"))
    at_hook = lambda it: delete_as_a_hook_might if it.is_write and "/early" in it.path else None  # noqa: E731
    with proxy.following(at_hook):
        result = deployer.deploy(source=chart("2"), host=proxy.url)
    assert result.changes["applied"][deployer.key("same")] == "created"
    assert deployer.key("same") in deployer.remove().changes["deleted"]


def test_typed_wait_is_that_of_a_manifest(minion, cluster, ns):
    here = {"namespace": ns, "wait": True, "timeout": 1}
    balancer = {"type": "LoadBalancer", "ports": [80]}
    for function, spec, lack in (
        ("service_present", balancer, "it has no address yet"),
        ("persistent_volume_claim_present", claim()["spec"], "it is not bound"),
    ):
        result = minion.state(function, spec=spec, **here)
        assert (result.result, lack in result.comment) == (False, True), result
        assert result.comment.endswith("set wait: false")
    backend = {"defaultBackend": {"service": {"name": "it", "port": {"number": 80}}}}
    assert minion.state("ingress_present", spec=backend, **here).result is True

    install_gateway_api(cluster)
    route = {"spec": {"parentRefs": [{"name": "edge"}]}}
    minion.state("http_route_present", namespace=ns, **route)
    for status, result in (("False", False), ("True", True)):
        said = {"type": "Accepted", "status": status, "reason": "NotAllowedByListeners"}
        said |= {"message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}
        parent = {"parentRef": {"name": "edge"}, "controllerName": "a.b/c", "conditions": [said]}
        patch = json.dumps({"status": {"parents": [parent]}})
        cluster.kubectl(
            "patch",
            "httproute",
            "it",
            "-n",
            ns,
            "--subresource=status",
            "--type=merge",
            "-p",
            patch,
        )
        assert minion.state("http_route_present", **route, **here).result is result


def policy(**spec):
    return make("networking.k8s.io/v1", "NetworkPolicy", "it", spec={"podSelector": {}, **spec})


EGRESS = [{"ports": [{"port": 53}]}]


@pytest.mark.parametrize("how", ["typed", "manifest", "app"])
def test_policy_types_follow_the_rules(app, minion, how):
    def present(**spec):
        if how == "typed":
            return minion.state(
                "network_policy_present", namespace=app.ns, spec=policy(**spec)["spec"]
            )
        return (
            app.attempt(policy(**spec))
            if how == "app"
            else minion.present(policy(**spec), namespace=app.ns)
        )

    for spec, types in (
        ({}, ["Ingress"]),
        ({"egress": EGRESS}, ["Ingress", "Egress"]),
        ({}, ["Ingress"]),
    ):
        assert present(**spec).changes
        assert app.get("netpol", "it")["spec"]["policyTypes"] == types
        assert present(**spec).is_unchanged


def test_policy_types_that_somebody_has_chosen_stay(app, minion):
    app.kubectl("create", "-f-", stdin=policy(policyTypes=["Egress"]))
    state = {"namespace": app.ns, "spec": {"podSelector": {}, "egress": EGRESS}}
    assert minion.state("network_policy_present", **state).changes
    assert app.get("netpol", "it")["spec"]["policyTypes"] == ["Egress"]
    state["spec"]["ingress"] = [{}]
    assert "would have no effect" in minion.state("network_policy_present", **state).comment


def test_policy_that_has_come_to_deny_all_egress_still_does(app, minion):
    for spec in ({"egress": EGRESS}, {"egress": []}):
        app.kubectl("apply", "--server-side", "--field-manager=salt", "-f-", stdin=policy(**spec))
    assert minion.present(policy(egress=[]), namespace=app.ns).is_unchanged
    assert app.get("netpol", "it")["spec"]["policyTypes"] == ["Ingress", "Egress"]


def test_egress_rules_of_a_patch_take_effect(app, minion):
    app.kubectl("create", "-f-", stdin=policy())
    patch = {"spec": {"egress": EGRESS}}
    patched = minion.call("kubernetes.patch_network_policy", "it", app.ns, patch)
    assert patched["spec"]["policyTypes"] == ["Ingress", "Egress"]


def test_ages_go_by_the_servers_clock(app, proxy):
    def a_day_behind(exchange):
        """The minion's clock is a day ahead of the server's."""
        with exchange.send_on() as server:
            reply = server.makefile("rb").read()
        then = time.time() - 86400
        reply = re.sub(
            rb"Date: [^\r]+", b"Date: " + email.utils.formatdate(then, usegmt=True).encode(), reply
        )
        today, before = (
            time.strftime('"creationTimestamp":"%FT', time.gmtime(each))
            for each in (time.time(), then)
        )
        exchange.wfile.write(reply.replace(today.encode(), before.encode()))

    app.deploy(configmap())
    with proxy.following(lambda _: a_day_behind):
        app.call("delete_app", filter_age="1h+", host=proxy.url, wait=False)
        assert app.names() == {"one"}
        app.call("delete_app", filter_age="1h-", host=proxy.url, wait=False)
    assert app.names() == set()
