"""Every typed kind, through its states and its functions."""

import collections
import json

import pytest
import salt.utils.args
import yaml
from salt.exceptions import CommandExecutionError

from tests.help import example_in, job_of
from tests.kinds import KINDS, install_gateway_api
from tests.objects import writes

LOWER_CASED = {
    *("configmap", "daemonset", "deployment", "namespace", "pod", "replicaset"),
    *("secret", "service", "statefulset", "storageclass"),
}
# The server adds fields to these that a replacement may not drop.
IRREPLACEABLE = {"job", "pod"}


@pytest.fixture(scope="module", autouse=True)
def gateway_api(cluster):
    install_gateway_api(cluster)


@pytest.fixture(params=KINDS, ids=lambda kind: kind.name)
def kind(request):
    return request.param


@pytest.fixture
def word(kind, cluster, request):
    if kind.name == "namespace":
        return request.getfixturevalue("fresh")
    namespace = request.getfixturevalue("ns")
    if kind.name == "pod":
        cluster.wait_for_account(namespace)
    return namespace


@pytest.fixture
def live(kind, cluster, word):
    return lambda: cluster.get(kind.resource, kind.address(word)["name"], word)


def test_every_kind_has_a_fixture(minion):
    shows = minion.call("sys.list_functions", "kubernetes.show_*")
    for not_a_kind in ("app", "helm_release"):
        shows.remove(f"kubernetes.show_{not_a_kind}")
    assert sorted(shows) == sorted(f"kubernetes.show_{kind.name}" for kind in KINDS)


def test_states(minion, cluster, kind, word, live):
    first, second = kind.values
    name = kind.address(word)["name"]

    def present(value, test=False):
        return minion.state(f"{kind.name}_present", test, **kind.arguments(word, value))

    def absent(test=False, **more):
        return minion.state(f"{kind.name}_absent", test, **kind.address(word), **more)

    def check_update(outcome, old, new):
        shown = json.dumps([outcome.comment, outcome.changes])
        assert "managedFields" not in shown
        assert "status" not in outcome.changes["new"]
        if kind.name == "secret":
            assert old not in shown
            assert new not in shown
        else:
            assert [kind.value_in(outcome.changes[side]) for side in ("old", "new")] == [old, new]

    preview = present(first, test=True)
    assert (preview.result, preview.changes["old"], live()) == (None, {}, None)
    created = present(first)
    api_kind = live()["kind"]
    noun = kind.name if kind.name in LOWER_CASED else api_kind
    assert preview.comment.startswith(f"The {noun} is going to be created")
    assert (created.result, created.comment.splitlines()[0]) == (True, f"{api_kind} created")
    assert created.changes["new"].keys() == preview.changes["new"].keys()
    assert kind.value_in(live()) == first

    with cluster.requests() as requests:
        repeats = [present(first), present(first, test=True)]
    same = "already exists" if kind.name == "pod" else "is already in the desired state"
    assert [(r.is_unchanged, r.comment) for r in repeats] == [(True, f"The {noun} {same}")] * 2
    assert writes(requests) == []

    drift = json.dumps([{"op": "replace", "path": kind.pointer, "value": second}])
    cluster.kubectl("patch", kind.resource, name, "-n", word, "--type=json", "-p", drift)
    check_update(present(first), second, first)

    preview = present(second, test=True)
    assert (preview.result, kind.value_in(live())) == (None, first)
    assert preview.comment.startswith(f"The {noun} is going to be updated")
    updated = present(second)
    assert (updated.result, updated.comment.splitlines()[0]) == (True, f"{api_kind} updated")
    assert (updated.changes, kind.value_in(live())) == (preview.changes, second)
    check_update(updated, first, second)

    preview = absent(test=True)
    assert (preview.result, preview.comment) == (None, f"The {noun} is going to be deleted")
    assert "deletionTimestamp" not in live()["metadata"]
    deleted = absent(wait=True)
    assert (deleted.result, deleted.comment, live()) == (True, f"{api_kind} {name} deleted", None)
    assert deleted.changes == preview.changes == {"old": "present", "new": "absent"}
    again = absent()
    assert (again.is_unchanged, again.comment) == (True, f"The {noun} does not exist")


def test_functions(minion, kind, word, live):
    first, second = kind.values
    address = kind.address(word)
    where = {key: address[key] for key in address.keys() - {"name"}}

    def call(verb, **arguments):
        return minion.call(f"kubernetes.{verb}_{kind.name}", **arguments)

    def whole(value):
        blanks = {} if "data" in kind.arguments(word, value) else {"metadata": {}, "spec": {}}
        return blanks | kind.arguments(word, value)

    old_service = {"old_service": None} if kind.name == "service" else {}
    assert (call("show", **address), call("delete", **address)) == (None, None)
    with pytest.raises(CommandExecutionError, match="not found"):
        call("replace", **whole(first), **old_service)
    with pytest.raises(CommandExecutionError, match="not found"):
        call("patch", **address, patch={"metadata": {"labels": {"a_b": "c"}}})

    assert kind.value_in(call("create", **whole(first), dry_run=True)) == first
    assert live() is None
    created = call("create", **whole(first))
    assert created["metadata"]["creationTimestamp"].endswith("+00:00")
    with pytest.raises(CommandExecutionError, match="already exists"):
        call("create", **whole(first))
    assert kind.value_in(call("show", **address)) == first
    assert address["name"] in minion.call(f"kubernetes.{kind.plural}", **where)
    assert minion.state(f"{kind.name}_present", **kind.arguments(word, first)).is_unchanged

    patched = call("patch", **address, patch={"metadata": {"labels": {"a_b": "c"}}})
    assert (patched["metadata"]["labels"]["a_b"], kind.value_in(patched)) == ("c", first)
    if kind.name not in IRREPLACEABLE:
        assert kind.value_in(call("replace", **whole(second), **old_service)) == second
        assert "a_b" not in live()["metadata"].get("labels", {})

    call("delete", **address, dry_run=True)
    assert "deletionTimestamp" not in live()["metadata"]
    assert call("delete", **address, wait=True)["kind"] in ("Status", created["kind"])
    assert live() is None


@pytest.fixture(scope="module")
def state_docs(minion):
    return minion.call("sys.state_doc", "kubernetes.*")


def test_examples_in_the_help(minion, kind, word, live, state_docs):
    arguments = kind.arguments(word, kind.values[0])
    content = {key: arguments[key] for key in ("metadata", "spec", "data") if key in arguments}
    minion.write("web.yaml", content)
    for goal in ("present", "absent"):
        state = f"kubernetes.{kind.name}_{goal}"
        (declared,) = yaml.safe_load(example_in(state_docs[state])).values()
        given = dict(collections.ChainMap(*declared[state]))
        result = minion.state(f"{kind.name}_{goal}", True, **given | kind.address(word))
        assert result.result is not False, result.comment
    verbs = ["create", "show", "patch", *["replace"] * (kind.name not in IRREPLACEABLE), "delete"]
    with minion.job() as functions:
        for name in [kind.plural, *(f"{verb}_{kind.name}" for verb in verbs)]:
            function = functions[f"kubernetes.{name}"]
            words = job_of(example_in(function.__doc__))
            given = salt.utils.args.parse_input(words[1:], condition=False)[1]
            # Each test needs an object of its own, and none waits for a controller.
            own = kind.address(word) | {"wait": False}
            function(**{key: own.get(key, value) for key, value in given.items()})
            if name.startswith("patch_"):
                assert live()["metadata"]["labels"]["tier"] == "front"
