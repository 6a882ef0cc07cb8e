"""An app for each subdirectory."""

import shutil

import pytest

from tests.apps import claim, kapp
from tests.objects import configmap, crd, deployment, job, unready, widget, writes


@pytest.fixture
def group(app, minion, fresh):
    class Group:
        folder = minion.files / fresh

        def write(self, name, content):
            minion.write(f"{fresh}/{name}", content)

        def run(self, **arguments):
            given = {
                "name": "team",
                "source": f"salt://{fresh}",
                "namespace": app.ns,
                "timeout": 60,
            }
            return minion.state("app_group_present", **given | arguments)

        def apps(self):
            return [each["name"] for each in minion.call("kubernetes.apps", app.ns)]

    return Group()


def test_apps_come_and_go_with_their_subdirectories(app, cluster, group):
    app.other("team-own").deploy(configmap("own"))
    group.write("a/deep/one.json", configmap("a"))
    group.write("b/two.json", [configmap("b"), claim()])
    assert group.run().changes.keys() == {"team-a", "team-b"}
    with cluster.requests() as requests:
        assert group.run(source=str(group.folder)).is_unchanged
    assert writes(requests) == []

    shutil.rmtree(group.folder / "b")
    assert group.run(test=True).changes.keys() == {"team-b"}
    assert "data stays" in group.run().comment
    assert (group.apps(), app.names("cm,pvc")) == (["team-a", "team-own"], {"a", "data", "own"})

    shutil.rmtree(group.folder / "a")
    group.write("README.md", "no manifests")
    assert group.run().result is False
    assert group.run(allow_empty=True, prune_data=True).changes.keys() == {"team-a", "team-b"}
    assert app.names("cm,pvc") == {"own"}


def test_objects_move_between_subdirectories_without_being_deleted(app, group):
    group.write("a/up.json", configmap("up"))
    group.write("a/stays.json", configmap("stays"))
    group.write("m/down.json", configmap("down"))
    group.run()
    before = [app.get("configmap", name)["metadata"]["uid"] for name in ("up", "down")]
    (group.folder / "m").rename(group.folder / "z")
    (group.folder / "a/up.json").rename(group.folder / "z/up.json")
    assert "absent'" not in str(group.run(test=True).changes["team-z"])
    assert group.run().result is True
    assert [app.get("configmap", name)["metadata"]["uid"] for name in ("up", "down")] == before
    assert group.apps() == ["team-a", "team-z"]
    assert group.run().is_unchanged

    group.write("a/up.json", configmap("up"))
    assert f"belongs to the app {app.ns}/team-z" in group.run().comment


@pytest.mark.parametrize(
    ("name", "content", "fragment"),
    [
        ("loose.json", configmap("loose"), "is in no subdirectory"),
        ("My App/x.json", configmap("x"), "the subdirectory 'My App'"),
        ("c/x.json", configmap("Not_A_Name"), "team-c: ConfigMap"),
        ("c/x.yaml", "# nothing", "allow_empty"),
    ],
)
def test_group_that_fails_removes_nothing(group, name, content, fragment):
    group.write("a/one.json", configmap("a"))
    group.run()
    shutil.rmtree(group.folder / "a")
    group.write(name, content)
    assert fragment in group.run().comment
    assert group.apps() == ["team-a"]


@pytest.mark.usefixtures("needs_node")
def test_renamed_subdirectory_carries_on_where_the_old_one_stood(app, group):
    web = deployment(envFrom=[{"configMapRef": {"name": "one"}}])
    rest = [web, job("true", ttlSecondsAfterFinished=3600)]
    for number in "12":
        versioned = kapp(configmap("v", key=number), versioned="")
        group.write("a/all.json", [configmap(kept="1", dropped="1"), versioned, *rest])
        assert group.run().result is True
    app.kubectl("delete", "job", "once")
    shutil.rmtree(group.folder / "a")
    group.write("b/all.json", [configmap(kept="1"), versioned, *rest])
    assert "- data.dropped" in group.run(test=True).changes["team-b"][app.key("one")]["diff"]
    assert group.run().result is True
    moved = app.get("configmap", "one")
    assert moved["data"] == {"kept": "1"}
    assert [each["manager"] for each in moved["metadata"]["managedFields"]] == [
        f"salt/app/{app.ns}/team-b"
    ]
    assert app.get("deployment", "web")["spec"]["template"]["metadata"]["annotations"]
    assert app.names("configmaps,jobs") == {"one", "v-ver-2"}
    assert group.run().is_unchanged


def test_app_joins_or_leaves_a_group_only_with_take_over(app, group):
    alone = app.other("team-a")
    alone.deploy(configmap("precious"))
    group.write("a/one.json", configmap())
    assert "belongs to no group; set take_over" in group.run().comment
    assert group.run(take_over=True).result is True
    assert "belongs to the group team" in alone.refusal(configmap("precious"))


def test_preview_counts_on_the_deletions_before_it(group, fresh):
    group.write("10-crd/one.json", crd(fresh))
    group.write("20-user/one.json", widget(fresh))
    assert group.run().result is True
    for name in ("10-crd", "20-user"):
        shutil.rmtree(group.folder / name)
    options = {"allow_empty": True, "prune_data": True}
    predicted = group.run(test=True, **options).changes["team-10-crd"]
    assert predicted.keys() == group.run(**options).changes["team-10-crd"]["deleted"].keys()


def test_what_only_a_failed_deploy_has_adopted_outlasts_a_success_without_it(app, group):
    theirs = configmap("theirs")
    app.kubectl("create", "-f-", stdin=theirs)
    group.write("a/all.json", [configmap(), theirs, unready()])
    assert group.run().result is False
    group.write("a/all.json", [configmap()])
    group.write("b/all.json", [theirs, configmap("Not_A_Name")])
    assert group.run().result is False
    shutil.rmtree(group.folder / "b")
    assert group.run().result is True
    assert app.names() == {"one", "theirs"}
