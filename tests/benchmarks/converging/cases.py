"""The work that is timed. A case takes a stage, and yields a title and figures for each row."""

import shutil
from functools import partial
from pathlib import Path

import yaml

from tests import fleet, objects
from tests.benchmarks.converging.contenders import Manifests
from tests.benchmarks.converging.stage import FLOOR, KUBECTL, OLD, OURS
from tests.harness.programs import OUTSIDE_FILES


def _new(stage, tools, manifests):
    """Return the runs that make the objects in a new namespace each time."""

    def create(tool):
        return tool.apply(manifests, stage.namespace(), changes=True)

    return {name: partial(create, tool) for name, tool in tools.items()}


def creation(stage):
    runs = _new(stage, stage.among(), stage.write(fleet.mix(500)))
    yield "500 objects, created", stage.in_turns(runs, rounds=5)


def _converged(stage, tools, manifests):
    """Have each tool make the objects for itself, and return the runs that repeat it."""
    runs = {}
    for name, tool in tools.items():
        namespace = stage.namespace()
        tool.apply(manifests, namespace, changes=True)
        # saltext-kubernetes may report changes where there are none.
        runs[name] = partial(tool.apply, manifests, namespace, None if name == OLD else False)
    return runs


def repetition(stage):
    runs = _converged(stage, stage.among(), stage.write(fleet.mix(500)))
    yield "500 objects, no change", stage.in_turns(runs)
    previews = {name: partial(run, test=True) for name, run in runs.items() if name != OLD}
    yield "500 objects, no change, `test=True`", stage.in_turns(previews)


def first_call(stage):
    runs = {name: tool.first_call for name, tool in stage.among(OURS, OLD, FLOOR).items()}
    yield "a job's first `kubernetes.namespaces`", stage.in_turns(runs, rounds=15)


def typed_states(stage):
    made, runs = fleet.mix(200), {}
    for name, tool in stage.among(OURS, OLD).items():
        namespace = stage.namespace()
        states = fleet.typed_states(made, namespace)
        tool.states(states, changes=True)
        runs[name] = partial(tool.states, states, None if name == OLD else False)
    runs[FLOOR] = partial(stage.tools[FLOOR].get_each, made, namespace)
    yield "200 typed states, no change", stage.in_turns(runs)


def kube_prometheus(stage):
    if not OUTSIDE_FILES.is_dir():
        print("kube-prometheus is left out, as its manifests are not beside the checkout")
        return
    path = shutil.copytree(OUTSIDE_FILES / "manifests/kube-prometheus", stage.files / "monitoring")
    texts = map(Path.read_text, path.rglob("*.yaml"))
    documents = [each for text in texts for each in yaml.load_all(text, yaml.CBaseLoader)]
    manifests = Manifests(path, [item for each in documents for item in each.get("items", [each])])
    ours, kubectl = stage.tools[OURS], stage.tools[KUBECTL]
    ours.apply(manifests, None, changes=True)
    # The objects have one place in a cluster, so the tools take them back from each other.
    before = {KUBECTL: partial(kubectl.apply, manifests, None, None)}
    before[OURS] = partial(ours.apply, manifests, None, None, force_conflicts=True)
    # saltext-kubernetes takes no directory.
    tools = stage.among(OURS, KUBECTL, FLOOR)
    runs = {name: partial(tool.apply, manifests, None, False) for name, tool in tools.items()}
    yield "kube-prometheus, no change", stage.in_turns(runs, rounds=5, before=before)
    with stage.master() as master:
        runs[OURS] = partial(master.apply, manifests, None, False)
        before[OURS] = partial(master.apply, manifests, None, None, force_conflicts=True)
        yield "the same, with its files on a master", stage.in_turns(runs, rounds=5, before=before)


def scale(stage):
    tools, runs, creations = stage.among(OURS, FLOOR), {}, {}
    sets = {count: stage.write(fleet.mix(count)) for count in (500, 5000)}
    for count, manifests in sets.items():
        runs |= {(count, name): run for name, run in _converged(stage, tools, manifests).items()}
        creations |= {(count, name): run for name, run in _new(stage, tools, manifests).items()}
    for what, figures in (
        ("no change", stage.in_turns(runs)),
        ("created", stage.in_turns(creations, rounds=3)),
    ):
        for count in sets:
            yield f"{count:,} objects, {what}", {name: figures[count, name] for name in tools}
    namespace = stage.namespace()
    peaks = [stage.tools[OURS].peak_mib(sets[5000], namespace) for _ in range(2)]
    print("The bridge peaks at {:.0f} MiB to create 5,000, and {:.0f} MiB after.".format(*peaks))


def crowding(stage):
    ours, few = stage.tools[OURS], stage.write(fleet.mix(20))
    places = {"alone in their namespace": stage.namespace(), "among 10,000": stage.namespace()}
    # The others come first in a list.
    others = stage.write([objects.configmap(f"other-{i}") for i in range(10_000)])
    ours.apply(others, places["among 10,000"], changes=True)
    for namespace in places.values():
        ours.apply(few, namespace, changes=True)
    runs = {where: partial(ours.apply, few, place, False) for where, place in places.items()}
    for where, figure in stage.in_turns(runs).items():
        yield f"20 objects {where}, no change", {OURS: figure}


def ping(stage):
    runs = {"with": stage.tools[OURS].ping, "without": stage.salt("plain").ping}
    for how, figure in stage.in_turns(runs, rounds=21).items():
        yield f"`salt-call test.ping`, {how} the package", {OURS: figure}


REMOTE = [repetition, creation, first_call, typed_states, kube_prometheus, crowding]
ALL = [*REMOTE, scale, ping]
