"""Releases that are refused, fail, or are cut short."""

import concurrent.futures
import json
import subprocess

import psutil
import pytest

from tests.charts import failing_hook, hook, marker, write_chart
from tests.harness.faults import forward, status
from tests.harness.processes import wait_until
from tests.harness.site import bridges_of
from tests.objects import deployment, hasty, job, unready


def test_what_the_server_refuses_costs_no_revision(release):
    release.deploy()
    release.write(web=deployment(replicas=-1))

    for comment in (release.refusal(test=True), release.refusal(values={"greeting": "hi"})):
        assert "web/templates/web.yaml" in comment
    assert (release.statuses(), release.settings["greeting"]) == (["deployed"], "hello")


@pytest.mark.usefixtures("needs_node")
def test_a_failure_is_diagnosed_rolled_back_and_not_repeated(release):
    release.write(check=failing_hook("post-upgrade"))
    release.deploy()
    arguments = {"values": {"greeting": "hi", "status": 1}, "rollback_on_failure": True}

    result = release.attempt(**arguments)

    assert "the table is locked" in result.comment
    assert result.comment.endswith("Rolled back to revision 1")
    assert release.key("shop-web") in result.changes["rollback"]["applied"]
    assert release.settings["greeting"] == "hello"
    assert "failed as revision 2" in release.refusal(**arguments)
    assert release.statuses() == ["superseded", "failed", "deployed"]
    assert release.deploy(test=True, retry_failed=True, **arguments).result is None
    assert release.deploy().is_unchanged


def test_a_failed_install_is_removed_but_for_what_it_adopted(release):
    release.kubectl("create", "configmap", "shop-web")
    release.write(never=hasty(job("true", suspend=True)))

    comment = release.refusal(take_over=True, rollback_on_failure=True)

    assert "Uninstalled" in comment
    assert release.get("job", "once") is None
    assert release.get("configmap", "shop-web")
    assert release.call("show_helm_release") is None


def test_a_run_that_is_at_work_is_waited_for_and_one_that_is_killed_is_finished(release, minion):
    release.deploy()
    release.write(never=hook(job("true", suspend=True), "pre-upgrade"))
    arguments = ("name=shop", f"chart={release.chart}", f"namespace={release.ns}")
    command = minion.command("state.single", "kubernetes.helm_release_present", *arguments)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        wait_until(lambda: release.get("job", "once"), "the hook")
        given = [{"chart": release.chart}, {"namespace": release.ns}, {"timeout": 0.5}]
        high = {"shop": {"kubernetes": ["helm_release_present", *given]}}
        second = minion.call("state.high", high, concurrent=True)
        (bridge,) = bridges_of(run.pid)
        bridge.kill()
    assert "which is held by 'local" in str(second)

    release.write(never=None)
    soon = json.dumps({"spec": {"leaseDurationSeconds": 1}})
    release.kubectl("patch", "lease", "salt-helm.shop", "--type=merge", "-p", soon)
    for result in (release.deploy(test=True), release.deploy()):
        assert "Revision 2 did not end, so a new one takes its place" in result.comment
    assert release.statuses() == ["superseded", "failed", "deployed"]
    assert release.kubectl("get", "leases", "-oname") == ""


def test_a_killed_helm_program_is_reported_with_the_way_out(release):
    release.deploy()
    release.write(never=hook(job("true", suspend=True), "pre-upgrade"))
    with concurrent.futures.ThreadPoolExecutor() as pool:
        pool.submit(release.helm, "upgrade")
        wait_until(lambda: release.get("job", "once"), "the hook")
        (program,) = [each for each in psutil.Process().children() if each.name() == "helm"]
        program.kill()

    for comment in (release.refusal(), release.refusal(test=True)):
        assert "has been pending-upgrade since" in comment
        assert f"kubernetes.helm_rollback shop revision=1 namespace={release.ns}" in comment
    assert release.call("helm_rollback", revision=1)["revision"] == 3
    assert release.statuses() == ["superseded", "failed", "deployed"]
    release.write(never=None)
    assert release.deploy().is_unchanged


def test_a_damaged_record_is_not_taken_for_none(release):
    release.deploy()
    release.kubectl(
        "patch", "secret", "sh.helm.release.v1.shop.v1", "-p", '{"data": {"release": "AAAA"}}'
    )

    assert "is damaged" in release.refusal()
    assert "is damaged" in release.remove().comment


def test_a_template_that_never_ends_is_given_up(release):
    release.write(loop="{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}")

    assert "did not end in time" in release.refusal(timeout=1)


def test_a_good_install_stays_when_the_tidying_after_it_fails(release, proxy):
    def refuse_history_once_deployed(request):
        is_deployed = any(each.method == "PUT" and "/secrets/" in each.path for each in proxy.seen)
        is_history = request.method == "GET" and request.path.endswith("/secrets")
        return status(403, "Forbidden") if is_deployed and is_history else None

    with proxy.following(refuse_history_once_deployed):
        comment = release.refusal(host=proxy.url, rollback_on_failure=True)
    assert "rollback" not in comment.lower()
    assert release.statuses() == ["deployed"]


@pytest.mark.parametrize("first", ["shop-web", "early"])
def test_losing_the_lease_stops_a_release_and_its_hooks(release, proxy, first):
    release.deploy()
    release.write(
        early=marker("early", "pre-upgrade"),
        late=marker("late", "pre-upgrade", weight=1),
        after=marker("after", "post-upgrade"),
        web=deployment(),
    )

    def steal(exchange):
        proxy.rule = None
        thief = json.dumps({"spec": {"holderIdentity": "thief"}})
        release.kubectl("patch", "lease", "salt-helm.shop", "--type=merge", "-p", thief)
        forward(exchange)

    def at_first_write(request):
        is_write = request.method == "PATCH" and "dryRun" not in request.query
        return steal if is_write and request.path.endswith(f"/{first}") else None

    with proxy.following(at_first_write):
        comment = release.refusal(
            host=proxy.url, values={"greeting": "hi"}, rollback_on_failure=True
        )
    assert "was lost, so the writes were stopped; it is held by 'thief'" in comment
    assert "roll" not in comment.lower()
    assert (release.get("deployment", "web"), release.get("configmap", "after")) == (None, None)
    assert (release.get("configmap", "late") is None) == (first == "early")
    assert release.statuses() == ["deployed", "pending-upgrade"]


def test_an_object_that_helm_3_wrote_and_another_release_has_is_refused(release):
    release.helm("install", "--server-side=false")
    release.kubectl(
        "annotate", "configmap", "shop-web", "meta.helm.sh/release-name=x", "--overwrite"
    )

    assert f"belongs to the release {release.ns}/x" in release.refusal(values={"greeting": "hi"})
    release.deploy(values={"greeting": "hi"}, take_over=True)
    assert release.settings["greeting"] == "hi"


@pytest.mark.parametrize("limit", [1, 2])
def test_a_short_history_remembers_what_was_rejected(release, limit):
    arguments = {"history_limit": limit, "rollback_on_failure": True}
    release.deploy(**arguments)
    release.write(never=unready())

    assert "Rolled back to revision 1" in release.refusal(**arguments)
    assert "failed as revision 2" in release.refusal(**arguments)
    assert release.statuses() == ["failed", "deployed"]


@pytest.mark.parametrize(
    ("template", "limit"),
    [
        ("{{ tpl .Values.greeting . }}", "over the limit of"),
        (
            '{{ range until 99 }}{{ repeat 99999999 "x" }}{{ end }}',
            "over the limit of 1024 MiB",
        ),
    ],
    ids=["recursion", "memory"],
)
def test_a_chart_that_runs_away_is_stopped(deployer, template, limit):
    values = {"greeting": "{{ tpl .Values.greeting . }}"}
    chart = write_chart(deployer.minion, deployer.ns, values=values, settings=template)

    assert limit in deployer.refusal(source=chart)
