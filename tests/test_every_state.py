"""Every state through Salt's state compiler. tests/e2e runs the same behind a faulty proxy."""

from tests.every_state import Trees
from tests.kinds import install_gateway_api
from tests.objects import writes


def unless(results, is_right):
    return {name: result for name, result in results.items() if not is_right(result)}


def test_the_trees_have_every_state(minion, cluster):
    trees = Trees(minion, cluster, "none")
    used = {function for tree in (trees.making, trees.undoing) for function, _ in tree.values()}
    declared = minion.call("sys.list_state_functions", "kubernetes")
    # test_requisites.py runs mod_watch, through listen, and test_help.py runs node_ready.
    assert {f"kubernetes.{name}" for name in (*used, "mod_watch", "node_ready")} == set(declared)


def test_every_state_previews_applies_and_repeats(minion, cluster, ns):
    install_gateway_api(cluster)
    trees = Trees(minion, cluster, ns)
    trees.prepare()
    for tree in (trees.making, trees.undoing):
        with cluster.requests() as requests:
            preview = trees.run(tree, test=True)
        assert (unless(preview, lambda result: result.result is None), writes(requests)) == ({}, [])

        results = trees.run(tree)
        assert unless(results, lambda result: result.result and not result.warnings) == {}
        assert [name for name in tree if name != "ready" and not results[name].changes] == []

        with cluster.requests() as requests:
            again = trees.run(tree)
        assert (unless(again, lambda result: result.is_unchanged), writes(requests)) == ({}, [])
    cluster.kubectl("delete", "node", ns, f"{ns}-drained")
