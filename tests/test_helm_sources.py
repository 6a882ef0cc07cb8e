"""Charts with what Salt supplies: its file server, pillar, templates and log."""

import hashlib
import json
import shutil
import textwrap
from pathlib import Path

import pytest
from salt.exceptions import CommandExecutionError

from tests.charts import objects_in, path_of, refusal, rendered, write_chart
from tests.harness.chart_repository import PASSWORD, USERNAME
from tests.harness.minion import Minion
from tests.harness.programs import helm
from tests.objects import configmap


def test_values_have_helms_precedence_and_keep_nulls_and_empty_lists(minion, fresh, tmp_path):
    defaults = {"hosts": ["a"], "probe": {"path": "/", "port": 80}, "deep": {"kept": 1, "set": 1}}
    chart = write_chart(minion, fresh, values=defaults)
    first = "\ufeffdeep: {set: 2, mine: PORT}\r\nprobe: {path: null}\r\nbig: 12345678\r\n"
    second, inline = (
        "deep: {set: 3}\ngreeting: second\n",
        {"hosts": [], "greeting": "é", "no": None},
    )
    files = [
        minion.write(f"{fresh}-1.yaml", first.replace("PORT", "{{ pillar.db.ports[0] }}").encode()),
        minion.write(f"{fresh}-2.yaml", second),
    ]
    for number, text in enumerate([first.replace("PORT", "5432"), second, json.dumps(inline)]):
        (tmp_path / str(number)).write_text(text)

    ours = rendered(minion, chart, values_files=files, values=inline)

    expected = helm(tmp_path, "template", "web", path_of(minion, chart), "-f0", "-f1", "-f2")
    assert ours == objects_in(expected)
    seen = json.loads(ours["ConfigMap/web-web"]["data"]["values"])
    assert (seen["hosts"], seen["probe"]) == ([], {"port": 80})
    assert seen["deep"] == {"kept": 1, "set": 3, "mine": 5432}


def test_render_needs_no_cluster(minion, fresh, caplog):
    assert rendered(minion, write_chart(minion, fresh), kubeconfig="/nonexistent")
    assert "without the capabilities of a cluster" in caplog.text


def test_helmignore_and_the_saltenv_are_followed(minion, fresh):
    files = {".helmignore": "\ufeff*.bak\r\n", "templates/old.bak": "{{ broken", "a/b.txt": "text"}
    chart = write_chart(
        minion, fresh, files=files, b=configmap("b", b='{{ .Files.Get "a/b.txt" }}')
    )
    shutil.move(path_of(minion, chart), minion.home / "dev" / fresh)

    assert rendered(minion, chart, saltenv="dev")["ConfigMap/b"]["data"] == {"b": "text"}
    assert rendered(minion, f"{chart}?saltenv=dev")["ConfigMap/b"]["data"] == {"b": "text"}
    assert "not found" in refusal(minion, chart)


def test_values_as_people_save_them(minion):
    chart, text = write_chart(minion, "saved"), "Grüß \U0001f469 a\x85b\x7f"
    escaped = json.dumps({"greeting": text})
    for content in (escaped.encode("utf-16"), escaped.encode("utf-8-sig")):
        objects = rendered(minion, chart, values_files=[minion.write("v.json", content)])
        (settings,) = objects.values()
        assert json.loads(settings["data"]["values"]) == {"greeting": text}
    for content, cause in (("```\na: 1", "Markdown fence"), ("a:\n\tb: 1", "not tabs")):
        with pytest.raises(CommandExecutionError, match=cause):
            rendered(minion, chart, values_files=[minion.write("v.yaml", content)])


@pytest.fixture(scope="module")
def published(minion, chart_repository):
    """The chart "stock", in the versions 1.0.0 and 1.1.0."""
    directory = path_of(minion, write_chart(minion, "stock", "stock"))
    chart_repository.publish(directory, "1.0.0")
    return Path(chart_repository.publish(directory, "1.1.0"))


def version_of(minion, source, **arguments):
    return rendered(minion, source, **arguments)["ConfigMap/stock-stock"]["data"]["version"]


def test_every_form_of_a_local_chart_gives_the_same(minion, chart_repository, published):
    shutil.copy(published, minion.files)
    digest = hashlib.sha256(published.read_bytes()).hexdigest()

    for source in ("salt://stock/", "salt://stock/Chart.yaml", str(minion.files / "stock")):
        assert version_of(minion, source) == "1.0.0"
    for source in (
        f"salt://{published.name}",
        str(published),
        f"{chart_repository.open_repo}/{published.name}",
    ):
        assert version_of(minion, source) == "1.1.0"
    options = {"source": str(published), "namespace": "default", "test": True}
    assert minion.present(source_hash=digest, **options).result is None
    assert "does not match" in minion.present(source_hash="0" * 64, **options).comment


def test_provenance_is_found_beside_an_archive_with_a_query(minion, chart_repository, published):
    address = f"{chart_repository.open_repo}/{published.name}?sig=token-0815"
    published.with_suffix(".tgz.prov").write_text("not signed")

    message = refusal(minion, address, keyring=minion.write("no-keys.gpg", b""))

    assert "'keyring' does not verify it" in message
    assert "token-0815" not in message


def test_set_takes_pillar_and_is_hidden(minion, ns, fresh):
    chart = write_chart(minion, fresh)
    sls = """
        web:
          kubernetes.helm_release_present:
            - chart: CHART
            - namespace: NAMESPACE
            - set:
              - greeting={{ pillar.db.ports[0] }}0000
              - db.password=WORD
    """
    sls = textwrap.dedent(sls).replace("CHART", chart).replace("NAMESPACE", ns)

    shown = [minion.sls(sls.replace("WORD", f"{each}-pw"))["web"] for each in ("first", "second")]

    assert all(each.result and each.changes for each in shown)
    assert "-pw" not in str(shown)
    objects = rendered(minion, chart, set="greeting=54320000")
    assert objects["ConfigMap/web-web"]["data"]["greeting"] == "54320000"


def test_dependencies_are_fetched_as_helm_would(cluster, chart_repository, published, tmp_path):
    login = {
        "username": USERNAME,
        "password": PASSWORD,
        "ca": str(chart_repository.ca),
    }
    minion = Minion(
        tmp_path, pillar={"kubernetes.helm_repositories": {chart_repository.repo: login}}
    )
    write_chart(minion, "charts/common", "common")
    write_chart(minion, "charts/top/charts/inner", "inner")
    dependencies = [
        {"name": "stock", "version": "~1.0", "repository": chart_repository.repo, "alias": "cache"},
        {"name": "common", "version": "1.x", "repository": "file://../common"},
        {"name": "inner", "version": "1.0.0", "condition": "inner.enabled"},
    ]
    values = {"cache": {"greeting": "hi"}, "inner": {"enabled": False}, "global": {"zone": "a"}}
    chart = write_chart(minion, "charts/top", "top", values, about={"dependencies": dependencies})

    ours = rendered(minion, chart)

    flags = (f"--{key}={value}" for key, value in login.items() if key != "ca")
    helm(
        tmp_path,
        "repo",
        "add",
        "private",
        chart_repository.repo,
        *flags,
        "--ca-file",
        chart_repository.ca,
    )
    helm(tmp_path, "dependency", "update", path_of(minion, chart))
    assert ours == objects_in(helm(tmp_path, "template", "top", path_of(minion, chart)))
    assert set(ours) == {"ConfigMap/top-top", "ConfigMap/top-cache", "ConfigMap/top-common"}
    assert rendered(minion, chart) == ours
