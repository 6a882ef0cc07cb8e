"""Charts from archives, repositories and registries, and their dependencies."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from tests.charts import objects_in, path_of, refusal, rendered, write_chart
from tests.harness import shelf as shelves
from tests.harness.minion import Minion
from tests.harness.programs import helm


@pytest.fixture(scope="module")
def published(minion, shelf):
    """The chart "shelved", in the versions 1.0.0, 1.1.0 (signed) and 2.0.0-rc.1."""
    directory = path_of(minion, write_chart(minion, "shelved", "shelved"))
    shelf.publish(directory, "1.0.0")
    shelf.publish(directory, "2.0.0-rc.1")
    return Path(shelf.publish(directory, "1.1.0", sign=True))


def version_of(minion, source, **arguments):
    return rendered(minion, source, **arguments)["ConfigMap/shelved-shelved"]["data"]["version"]


def test_every_form_of_a_local_chart_gives_the_same(minion, shelf, published):
    shutil.copy(published, minion.files)
    digest = hashlib.sha256(published.read_bytes()).hexdigest()

    for source in ("salt://shelved/", "salt://shelved/Chart.yaml", str(minion.files / "shelved")):
        assert version_of(minion, source) == "1.0.0"
    for source in (
        f"salt://{published.name}",
        str(published),
        f"{shelf.open_repo}/{published.name}",
    ):
        assert version_of(minion, source) == "1.1.0"
    options = {"source": str(published), "namespace": "default", "test": True}
    assert minion.present(source_hash=digest, **options).result is None
    assert "does not match" in minion.present(source_hash="0" * 64, **options).comment


@pytest.mark.parametrize("kind", ["repo", "registry"])
def test_a_remote_chart_is_chosen_verified_and_cached(minion, shelf, published, kind, tmp_path):
    remote = {"repo": getattr(shelf, kind), **shelf.login}
    flags = ("--username", shelves.USERNAME, "--password", shelves.PASSWORD, "--ca-file", shelf.ca)
    where = ("shelved", "--repo", shelf.repo) if kind == "repo" else (f"{shelf.registry}/shelved",)

    expected = objects_in(helm(tmp_path, "template", "shelved", *where, *flags))
    assert rendered(minion, "shelved", **remote) == expected
    assert version_of(minion, "shelved", **remote) == "1.1.0"
    assert version_of(minion, "shelved", version="~1.0", **remote) == "1.0.0"
    assert version_of(minion, "shelved", version="2.0.0-rc.1", **remote) == "2.0.0-rc.1"
    assert version_of(minion, "shelved", version="1.1.0", keyring=shelf.key(), **remote) == "1.1.0"

    shelf.requests.clear()
    assert version_of(minion, "shelved", version="1.1.0", keyring=shelf.key(), **remote) == "1.1.0"
    assert version_of(minion, "shelved", version="1.0.0", **remote) == "1.0.0"
    assert shelf.requests == []

    stranger = shelf.key("stranger")
    assert "does not verify" in refusal(
        minion, "shelved", version="1.1.0", keyring=stranger, **remote
    )
    assert "prov" in refusal(minion, "shelved", version="1.0.0", keyring=shelf.key(), **remote)
    assert "has no version '9.9.9'" in refusal(minion, "shelved", version="9.9.9", **remote)
    assert "not found" in refusal(minion, "absent", **remote)
    assert "give the repository's CA" in refusal(minion, "shelved", **remote | {"repo_ca": None})
    denied = refusal(minion, "shelved", **remote | {"repo_password": "wrong-password"})
    assert "access is denied" in denied
    assert "wrong-password" not in denied


def test_an_oci_address_may_hold_a_version_or_a_digest(minion, shelf, published):
    address, plain = f"{shelf.open_registry}/shelved", {"repo_plain_http": True}
    digest = hashlib.sha256(shelf.stored["/v2/charts/shelved/manifests/1.0.0"][1]).hexdigest()

    assert version_of(minion, f"{address}:1.0.0", **plain) == "1.0.0"
    assert version_of(minion, f"{address}@sha256:{digest}", **plain) == "1.0.0"
    assert "the address says 1.0.0" in refusal(minion, f"{address}:1.0.0", version="1.1.0")
    assert "plain_http" in refusal(minion, address)


def test_a_damaged_cache_is_filled_again(minion, shelf, published):
    version_of(minion, "shelved", repo=shelf.open_repo, version="1.0.0")
    cached = list(minion.home.glob("var/cache/**/charts/shelved-*.tgz"))
    assert cached
    for each in cached:
        each.write_bytes(each.read_bytes()[:100])

    assert version_of(minion, "shelved", repo=shelf.open_repo, version="1.0.0") == "1.0.0"


def test_credentials_stay_with_the_repositorys_host(minion, shelf, published):
    entry = {"version": "1.1.0", "urls": [f"{shelf.open_repo}/{published.name}"]}
    index = json.dumps({"entries": {"shelved": [entry]}}).encode()
    shelf.stored["/elsewhere/index.yaml"] = "text/yaml", index
    shelf.requests.clear()

    version_of(minion, "shelved", repo=shelf.repo.replace("charts", "elsewhere"), **shelf.login)

    assert [bool(credentials) for _, credentials in shelf.requests] == [True, False]


def test_dependencies_are_fetched_as_helm_would(cluster, shelf, published, tmp_path):
    login = {"username": shelves.USERNAME, "password": shelves.PASSWORD, "ca": str(shelf.ca)}
    minion = Minion(tmp_path, pillar={"kubernetes.helm_repositories": {shelf.repo: login}})
    write_chart(minion, "charts/common", "common")
    write_chart(minion, "charts/top/charts/inner", "inner")
    dependencies = [
        {"name": "shelved", "version": "~1.0", "repository": shelf.repo, "alias": "cache"},
        {"name": "common", "version": "1.x", "repository": "file://../common"},
        {"name": "inner", "version": "1.0.0", "condition": "inner.enabled"},
    ]
    values = {"cache": {"greeting": "hi"}, "inner": {"enabled": False}, "global": {"zone": "a"}}
    chart = write_chart(minion, "charts/top", "top", values, about={"dependencies": dependencies})

    ours = rendered(minion, chart)

    flags = (f"--{key}={value}" for key, value in login.items() if key != "ca")
    helm(tmp_path, "repo", "add", "shelf", shelf.repo, *flags, "--ca-file", shelf.ca)
    helm(tmp_path, "dependency", "update", path_of(minion, chart))
    assert ours == objects_in(helm(tmp_path, "template", "top", path_of(minion, chart)))
    assert set(ours) == {"ConfigMap/top-top", "ConfigMap/top-cache", "ConfigMap/top-common"}
    assert rendered(minion, chart) == ours


def test_one_dependency_may_come_in_two_versions(minion, shelf, published, fresh):
    dependencies = [
        {"name": "shelved", "version": version, "repository": shelf.open_repo, "alias": alias}
        for alias, version in (("one", "1.0.0"), ("two", "1.1.0"))
    ]

    objects = rendered(minion, write_chart(minion, fresh, about={"dependencies": dependencies}))

    versions = [objects[f"ConfigMap/web-{alias}"]["data"]["version"] for alias in ("one", "two")]
    assert versions == ["1.0.0", "1.1.0"]


@pytest.mark.parametrize("kind", ["open_repo", "open_registry"])
def test_without_a_version_a_chart_keeps_the_one_that_it_has(deployer, shelf, fresh, kind):
    def deployed(**arguments):
        deployer.deploy(source=fresh, repo=getattr(shelf, kind), repo_plain_http=True, **arguments)
        return deployer.get("configmap", f"shop-{fresh}")["data"]["version"]

    directory = path_of(deployer.minion, write_chart(deployer.minion, fresh, fresh))
    shelf.publish(directory, "1.0.0")
    assert deployed() == "1.0.0"
    shelf.publish(directory, "1.1.0")
    assert deployed(values={"greeting": "hi"}) == "1.0.0"
    assert [deployed(version="*"), deployed()] == ["1.1.0", "1.1.0"]
    assert [deployed(version="1.0.0"), deployed()] == ["1.0.0", "1.0.0"]


def test_a_chart_in_an_apps_kustomization_keeps_its_version_too(app, minion, shelf, fresh):
    entry = {"name": fresh, "repo": shelf.open_repo, "releaseName": "shop"}
    minion.write(f"{app.ns}/kustomization.yaml", {"helmCharts": [entry]})
    for version in ("1.0.0", "1.1.0"):
        shelf.publish(path_of(minion, write_chart(minion, fresh, fresh)), version)
        app.deploy(source=f"salt://{app.ns}")
        assert app.get("configmap", f"shop-{fresh}")["data"]["version"] == "1.0.0"
