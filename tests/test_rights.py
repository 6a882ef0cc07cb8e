"""The least rights that the manual lists are enough."""

import pytest

from tests.charts import Release
from tests.objects import configmap, deployment


@pytest.fixture
def user_who_may(cluster, ns):
    """Takes verbs for each resource, and gives the arguments of a user with only those."""

    def arguments(**rights):
        for resource, verbs in rights.items():
            role = (f"--verb={verbs}", f"--resource={resource}")
            cluster.kubectl("create", "role", resource, "-n", ns, *role)
            binding = (f"--role={resource}", f"--user={ns}")
            cluster.kubectl("create", "rolebinding", resource, "-n", ns, *binding)
        return {"namespace": ns, "kubeconfig": cluster.kubeconfig_for(ns)}

    return arguments


OWN = "get,create,patch,delete"


def test_states_that_make_wait_and_delete(minion, user_who_may):
    user = user_who_may(deployments=OWN) | {"wait": True}
    typed = {"name": "typed", "spec": deployment()["spec"]}
    for result in (
        minion.present(deployment(), test=True, **user),
        minion.present(deployment(), **user),
        minion.absent(deployment(), **user),
        minion.state("deployment_present", **typed, **user),
        minion.state("deployment_absent", name="typed", **user),
    ):
        assert (result.result is not False, bool(result.changes)) == (True, True), result.comment


def test_parts(minion, ns, user_who_may):
    minion.present(configmap(), namespace=ns)
    user = user_who_may(configmaps="get,patch") | {"name": "one"}
    assert minion.state("configmap_data_present", data={"a": "b"}, **user).changes
    assert minion.state("configmap_data_absent", keys=["a"], **user).changes


def test_deletion_by_name(minion, ns, user_who_may):
    minion.present(configmap(), namespace=ns)
    user = user_who_may(configmaps="delete")
    assert minion.call("kubernetes.delete_configmap", "one", **user)["status"] == "Success"
    assert minion.call("kubernetes.delete_configmap", "one", **user) is None


def test_apps(app, user_who_may):
    user = user_who_may(
        configmaps=OWN, secrets=f"{OWN},list,update", leases="get,create,update,delete"
    )
    app.deploy(configmap("old"), **user)
    assert not app.deploy(configmap("new"), **user).warnings
    assert app.names() == {"new"}
    app.remove(**user)
    assert app.names("configmaps,secrets,leases") == set()


def test_releases(minion, cluster, ns, tmp_path, user_who_may):
    release = Release(minion, cluster, ns, tmp_path)
    user = user_who_may(configmaps=OWN, secrets="get,list,create,update,delete")
    release.deploy(**user)
    release.deploy(values={"greeting": "hi"}, **user)
    assert release.statuses() == ["superseded", "deployed"]
    assert release.remove(**user).result is True
