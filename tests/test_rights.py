"""The least rights that the manual lists are enough."""

import pytest

from tests.charts import Release
from tests.objects import configmap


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
