"""The work that is timed. A case takes a stage, and yields a title and figures for each row."""

import shutil
from functools import partial
from pathlib import Path

import yaml

from tests import fleet, objects
from tests.benchmarks.converging.contenders import Manifests, manifest_state
from tests.benchmarks.converging.stage import FLOOR, HELM, KAPP, KUBECTL, OLD, OURS
from tests.harness.minion import declared
from tests.harness.programs import OUTSIDE_FILES

APPLIERS = OURS, KUBECTL, OLD, FLOOR


def _new(stage, tools, manifests):
    """Return the runs that make the objects in a new namespace each time."""

    def create(tool):
        return tool.apply(manifests, stage.namespace(), changes=True)

    return {name: partial(create, tool) for name, tool in tools.items()}


def creation(stage):
    runs = _new(stage, stage.among(*APPLIERS), stage.write(fleet.mix(500)))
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
    runs = _converged(stage, stage.among(*APPLIERS), stage.write(fleet.mix(500)))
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
    runs[FLOOR] = partial(stage.tools[FLOOR].apply, Manifests(None, made), namespace, False)
    idle = {f"idle {i}": declared("test.nop") for i in range(200)}
    figures = stage.in_turns(runs | {"idle": partial(stage.tools[OURS].states, idle, False)})
    idle_figure = figures.pop("idle")
    yield "200 typed states, no change", figures
    yield "200 `test.nop` states", {OURS: idle_figure}


def _typed_states(stage, count):
    return fleet.typed_states(fleet.mix(count), stage.namespace())


def _app_sources(stage, count):
    return {f"app-{i}": stage.write(fleet.service(f"app-{i}")) for i in range(count)}


def _app_states(stage, count):
    namespace = stage.namespace()
    return {
        name: declared("kubernetes.app_present", source=manifests.address, namespace=namespace)
        for name, manifests in _app_sources(stage, count).items()
    }


def _chart(stage):
    return stage.write_chart(fleet.service("NAME"), "NAME")


def _release_states(stage, count):
    given = {"chart": f"salt://{_chart(stage).name}", "namespace": stage.namespace()}
    state = declared("kubernetes.helm_release_present", **given)
    return {f"app-{i}": state for i in range(count)}


def _repeated(stage, states):
    """Run states, and return the run that repeats them."""
    stage.tools[OURS].states(states, changes=True)
    return partial(stage.tools[OURS].states, states, False)


def apps(stage):
    runs, sources = {OURS: _repeated(stage, _app_states(stage, 100))}, _app_sources(stage, 100)
    for name, tool in stage.among(KUBECTL, KAPP).items():
        runs[name] = partial(tool.deploy_each, sources, stage.namespace())
        runs[name]()
    yield "100 apps of 5 objects, no change", stage.in_turns(runs)


def releases(stage):
    states = _release_states(stage, 50)
    runs = {OURS: _repeated(stage, states)}
    for name, tool in stage.among(HELM).items():
        runs[name] = partial(tool.upgrade_each, states, _chart(stage), stage.namespace())
        runs[name]()
    yield "50 releases of 5 objects, no change", stage.in_turns(runs)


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
    for count, manifests in sets.items():
        state = manifest_state(manifests, stage.namespace())
        peaks = [stage.tools[OURS].peak_mib(state) for _ in range(2)]
        print(f"{count:,} objects: {peaks[0]:.0f} MiB to create, and {peaks[1]:.0f} MiB after")


def scale_of_states(stage):
    for what, make, usual in (
        ("typed states", _typed_states, 200),
        ("apps", _app_states, 100),
        ("releases", _release_states, 50),
    ):
        sizes = {count: make(stage, count) for count in (usual, 10 * usual)}
        runs = {count: _repeated(stage, states) for count, states in sizes.items()}
        for count, figure in stage.in_turns(runs, rounds=3).items():
            peak = stage.tools[OURS].peak_mib(sizes[count])
            yield f"{count:,} {what}, no change, in {peak:.0f} MiB", {OURS: figure}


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


REMOTE = [repetition, creation, first_call, typed_states, apps, releases, kube_prometheus, crowding]
ALL = [*REMOTE, scale, scale_of_states, ping]
