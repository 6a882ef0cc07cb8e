"""The examples in the help of every typed kind, through Salt."""

import collections
import contextlib

import pytest
import salt.utils.args
import yaml
from salt.exceptions import CommandExecutionError

from tests.help import example_in, job_of
from tests.kinds import KINDS, install_gateway_api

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
    verbs = ["create", "show", "patch", "replace", "delete"]
    with minion.job() as functions:
        for name in [kind.plural, *(f"{verb}_{kind.name}" for verb in verbs)]:
            function = functions[f"kubernetes.{name}"]
            words = job_of(example_in(function.__doc__))
            given = salt.utils.args.parse_input(words[1:], condition=False)[1]
            # Each test needs an object of its own, and none waits for a controller.
            own = kind.address(word) | {"wait": False}
            is_refused = name.removeprefix("replace_") in IRREPLACEABLE
            with pytest.raises(CommandExecutionError) if is_refused else contextlib.nullcontext():
                function(**{key: own.get(key, value) for key, value in given.items()})
            if name.startswith("patch_"):
                assert live()["metadata"]["labels"]["tier"] == "front"
