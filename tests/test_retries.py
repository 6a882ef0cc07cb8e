"""What is repeated and what is not, lost replies, and waits while the server has trouble."""

import concurrent.futures
import itertools
import json
import re
import time

import pytest
from salt.exceptions import CommandExecutionError

from tests.charts import Release, hook
from tests.harness import webhook
from tests.harness.faults import (
    always,
    cut_after,
    first_try,
    is_write,
    lost,
    page,
    reset,
    silence,
    status,
)
from tests.harness.processes import wait_until
from tests.objects import configmap, deployment, make


@pytest.fixture
def call(minion, proxy, ns):
    def through_proxy(function, *arguments, **keywords):
        keywords = {"host": proxy.url, "namespace": ns} | keywords
        return minion.call(f"kubernetes.{function}", *arguments, **keywords)

    return through_proxy


def once(fault, where=is_write):
    due = [fault]
    return lambda request: due.pop() if due and where(request) else None


def test_retry_after_is_heeded(call, proxy):
    arrivals = []

    def rule(_):
        arrivals.append(time.monotonic())
        return status(429, "TooManyRequests", Retry_After="1") if len(arrivals) == 1 else None

    with proxy.following(rule):
        assert call("show_configmap", "one") is None
    assert arrivals[1] - arrivals[0] >= 1


@pytest.mark.parametrize("code", [500, 503])
def test_retries_back_off_and_an_outage_is_met_once_for_a_whole_set(minion, proxy, ns, code):
    objects = [configmap(f"c{n}") for n in range(200)]
    rule = always(status(code, message="etcd is down"), lambda r: "configmaps" in r.path)
    with proxy.following(rule):
        result = minion.present(objects, namespace=ns, host=proxy.url, request_timeout=2)
    assert re.fullmatch(f".*{proxy.url} answered {code} .*: etcd is down; check .*", result.comment)
    assert 2 <= len(proxy.faulted) <= 6


@pytest.mark.parametrize("name", ["version", "log", "healthz"])
def test_no_name_gets_past_the_check_of_an_answer(call, proxy, name):
    rule = always(page(200, "{}", "application/json"), lambda r: r.path.endswith(name))
    with proxy.following(rule), pytest.raises(CommandExecutionError, match="not as a Kubernetes"):
        call("exists", "ConfigMap", name)


def test_object_that_is_too_large_to_store_is_refused_at_once(minion, proxy, ns):
    with proxy.following():
        large = deployment(args=["x" * 1_700_000])
        comment = minion.present(large, namespace=ns, host=proxy.url).comment
    assert "too large" in comment
    assert "Perhaps" not in comment
    assert len(proxy.writes) == 1


def test_fault_of_the_request_is_not_retried_although_its_code_is_500(minion, proxy, ns):
    with proxy.following():
        result = minion.present(configmap() | {"dta": {}}, namespace=ns, host=proxy.url)
    assert "field not declared in schema" in result.comment
    assert [request.method for request in proxy.seen].count("PATCH") == 1


def test_function_waits_for_a_webhook_that_is_starting(minion, cluster, ns):
    calls = itertools.count()

    def judge(_):
        if next(calls) < 2:
            raise ConnectionError

    with webhook.installed(cluster, ns, judge):
        minion.call("kubernetes.create_configmap", "one", ns, {"key": "value"})
    assert cluster.get("configmap", "one", ns)


def test_creation_whose_reply_is_lost_returns_its_object(call, cluster, proxy, ns):
    spec = deployment(resources={"limits": {"cpu": "0.5"}})["spec"]
    with proxy.following(once(lost())):
        created = call("create_deployment", "web", metadata={}, spec=spec)
    assert created["metadata"]["uid"] == cluster.get("deployment", "web", ns)["metadata"]["uid"]


@pytest.mark.parametrize("data", [{"key": "theirs"}, {"other": "ours"}])
def test_another_s_object_is_not_taken_for_one_whose_reply_was_lost(call, cluster, proxy, ns, data):
    def rival(exchange):
        cluster.kubectl("create", "-n", ns, "-f-", stdin=configmap(**data))
        reset(exchange)

    with proxy.following(once(rival)), pytest.raises(CommandExecutionError, match="already exists"):
        call("create_configmap", "one", data={"key": "ours"})


def test_hook_with_a_generated_name_is_made_once(minion, cluster, proxy, ns, tmp_path):
    release = Release(minion, cluster, ns, tmp_path)
    nameless = configmap() | {"metadata": {"generateName": "hook-"}}
    release.write(hook=hook(nameless, "pre-install"))
    with proxy.following(first_try([lost()], is_write)):
        release.deploy(host=proxy.url)
    assert release.kubectl("get", "configmaps", "-oname").count("/hook-") == 1
    assert release.statuses() == ["deployed"]


def test_json_patch_whose_reply_is_lost_lands_once(call, cluster, proxy, ns):
    cluster.kubectl("create", "-n", ns, "-f-", stdin=deployment(args=["first"]))
    append = [{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "more"}]
    for fault, count in ((lost(), 1), (page(503), 2)):
        wait_until(
            lambda count=count: (
                cluster.get("deployment", "web", ns)["status"].get("observedGeneration") == count
            ),
            "the controller",
        )
        with proxy.following(once(fault)):
            call("patch_object", "Deployment", "web", append, patch_type="json")
        spec = cluster.get("deployment", "web", ns)["spec"]["template"]["spec"]
        assert spec["containers"][0]["args"] == ["first", *["more"] * count]


def test_deletion_whose_reply_is_lost_spares_a_successor(call, cluster, proxy, ns):
    def create():
        cluster.kubectl("create", "-n", ns, "-f-", stdin=configmap())

    create()
    with proxy.following(once(lost(meanwhile=create))):
        assert call("delete_configmap", "one")["status"] == "Success"
    assert cluster.get("configmap", "one", ns)


def test_write_that_never_gets_a_reply_is_said_to_be_in_doubt(minion, cluster, proxy, ns):
    with proxy.following(always(lost(), is_write)):
        result = minion.present(configmap(), namespace=ns, host=proxy.url, request_timeout=0.5)
    assert result.result is False
    assert result.comment.endswith(f"Perhaps applied (no reply): ConfigMap {ns}/one")
    assert cluster.get("configmap", "one", ns)


def test_operations_get_through_faults(call, cluster, proxy, ns):
    def wait_for_revision(number):
        path = r"{.metadata.annotations.deployment\.kubernetes\.io/revision}"
        cluster.kubectl("wait", "-n", ns, "deployment/web", f"--for=jsonpath={path}={number}")

    cluster.kubectl("create", "-n", ns, "-f-", stdin=deployment())
    wait_for_revision(1)
    for revision, fault in ((2, status(409, "Conflict")), (4, lost())):
        with proxy.following(first_try([fault], is_write)):
            call("restart", "deployment", "web")
            wait_for_revision(revision)
            assert call("rollback", "web")["spec"]["template"]["metadata"].keys() == {"labels"}
            wait_for_revision(revision + 1)
            assert call("scale", "deployment", "web", 0)["spec"]["replicas"] == 0
        assert len(proxy.faulted) == 3


def is_exec(request):
    return request.path.endswith("/exec")


@pytest.mark.parametrize("fault", [lost(), lost(page(502)), lost(status(500))])
def test_exec_is_never_repeated(call, proxy, shop, fault):
    with proxy.following(always(fault, is_exec)), pytest.raises(CommandExecutionError):
        call("exec", "x", "true", namespace=shop)
    assert len(proxy.faulted) == 1


@pytest.mark.parametrize("protocol", ["websocket", "SPDY/3.1"])
def test_exec_that_is_cut_is_no_success(call, proxy, shop, protocol):
    def refusing_others(fault):
        return lambda r: (fault if r.upgrade == protocol else page(400)) if is_exec(r) else None

    with proxy.following(refusing_others(None)):
        assert call("exec", "x", "echo yes; exit 3", namespace=shop)["retcode"] == 3
    with proxy.following(refusing_others(cut_after(0.5))), pytest.raises(CommandExecutionError):
        call("exec", "x", "sleep 5; exit 3", namespace=shop)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [("logs", []), ("exec", ["true"]), ("cp_from", ["/etc", "/tmp"]), ("cp_to", [__file__, "/"])],
)
def test_stream_from_a_silent_server_ends(call, proxy, shop, function, arguments):
    rule = always(silence, lambda request: request.path.endswith(("/log", "/exec")))
    with proxy.following(rule), pytest.raises(CommandExecutionError, match="has not answered"):
        call(function, "x", *arguments, namespace=shop, request_timeout=0.3)


EXPIRED = {"type": "ERROR", "object": {"kind": "Status", "code": 410, "reason": "Expired"}}


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(cut_after(0.05), id="cut"),
        pytest.param(page(200, "", "application/json"), id="ended"),
        pytest.param(page(200, json.dumps(EXPIRED), "application/json"), id="expired"),
        pytest.param(status(410, "Expired"), id="too old"),
        pytest.param(page(503), id="refused"),
    ],
)
def test_wait_outlasts_its_watches(call, cluster, proxy, ns, fault):
    def make_it_after_some_faults():
        wait_until(lambda: len(proxy.faulted) >= 2, "the watches")
        cluster.kubectl("create", "-n", ns, "-f-", stdin=configmap())
        proxy.rule = None

    with (
        proxy.following(always(fault, lambda request: request.is_watch)),
        concurrent.futures.ThreadPoolExecutor() as pool,
    ):
        made = pool.submit(make_it_after_some_faults)
        assert call("wait_for", "one", "ConfigMap", jsonpath=".data.key") is True
    made.result()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (status(403, "Forbidden", "not you"), "wait: not you (403 Forbidden)"),
        (page(404), "That may be out of date: http://"),
        (page(503), "answered 503 Service Unavailable"),
    ],
)
def test_wait_for_a_deletion_does_not_take_trouble_for_its_end(minion, proxy, ns, fault, words):
    held = make("v1", "ConfigMap", "held", {"finalizers": ["example.com/held"]})
    minion.present(held, namespace=ns)
    with proxy.following(lambda r: fault if proxy.writes and r.method == "GET" else None):
        result = minion.absent(held, namespace=ns, host=proxy.url, wait=True, timeout=1.5)
    assert result.result is False
    assert words in result.comment
    assert result.changes


def test_list_whose_next_page_has_expired_starts_again(call, minion, proxy, ns):
    minion.present([configmap(f"c{n}", {"labels": {"a": "b"}}) for n in range(501)], namespace=ns)
    with proxy.following(always(status(410, "Expired"), lambda r: "continue=" in r.query)):
        assert len(call("configmaps", label_selector="a=b")) == 501
    assert len(proxy.faulted) == 1


def test_refusal_of_a_json_patch_does_not_quote_a_secrets_value(call, proxy):
    patch = [{"op": "add", "path": "/stringData", "value": {"password": "value-4711"}}]
    rule = always(status(400, message="value-4711 is too weak"), is_write)
    with proxy.following(rule), pytest.raises(CommandExecutionError, match="<hidden> is too weak"):
        call("patch_object", "Secret", "one", patch, patch_type="json")
