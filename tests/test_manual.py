"""The states that the manual shows, among the files and objects that they name."""

import re

import pytest

from tests import manual
from tests.charts import path_of, write_chart
from tests.help import PAGES
from tests.objects import configmap, deployment, secret

BEFORE = "web-settings:\n  kubernetes.configmap_present:\n    - namespace: shop\n"
PLACES = r"(?<=namespace: )(shop|platform|ingress|vendor|salt)\b|(?<=db, )shop"
SERVICE = "{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [PORT]}}"
SERVICE = SERVICE.replace("PORT", "{name: sql, port: 80}")
PASSWORD = "in-the-secret"


def examples():
    for page in PAGES:
        blocks = [each.text for each in manual.blocks_of(page) if each.language == "yaml"]
        for number, text in enumerate(blocks):
            if re.search(r"^#!|^  kubernetes\.\w+:|__slot__", text, re.MULTILINE):
                yield pytest.param(text, id=f"{page}-{number}")


@pytest.fixture(scope="module")
def files(minion, chart_repository):
    minion.write("web.yaml", deployment())
    minion.write("shop.yaml", configmap("shop-settings", {"namespace": "default"}))
    minion.write("shop/app.yaml", configmap("settings"))
    minion.write("shop/manifests/service.yaml", SERVICE.replace("db", "web"))
    minion.write("shop/values.yaml", "greeting: {{ grains.id }}")
    minion.write("shop/overlays/production/settings.yaml", configmap("settings"))
    minion.write("shop/overlays/production/kustomization.yaml", "resources: [settings.yaml]")
    minion.write("platform/dns/settings.yaml", configmap("dns"))
    write_chart(minion, "charts/web")
    chart_repository.publish(
        path_of(minion, write_chart(minion, "published", "ingress-nginx")), "4.11.2"
    )


@pytest.mark.parametrize("text", list(examples()))
def test_example_previews_applies_and_repeats(minion, ns, chart_repository, files, tmp_path, text):
    others = [SERVICE, deployment("vendor-operator"), secret("db", password=PASSWORD)]
    minion.present(others, namespace=ns)
    (tmp_path / "db-password").write_text("old")
    text = re.sub(PLACES, ns, text.replace("namespace=shop", f"namespace={ns}"))
    for shown, real in {
        "https://charts.example.com": chart_repository.open_repo,
        "/etc/shop/db": str(tmp_path / "db"),
        "cluster: retired": f"namespace: {ns}",
    }.items():
        text = text.replace(shown, real)
    if "web-settings" in text:
        text = BEFORE.replace("shop", ns) + text

    def run(**options):
        results = minion.sls(text, pillar={"shop": {"name": "web"}}, **options).values()
        assert all(each.result is not False and not each.warnings for each in results), results
        assert PASSWORD not in str(results)
        return results

    run(test=True)
    if "wait_for" not in text:  # whose conditions nothing here would meet
        assert all(each.result for each in run())
        assert all(each.is_unchanged for each in run())
    for name, content in {"db-password": PASSWORD, "db-port": "port=80"}.items():
        if name in text:
            assert (tmp_path / name).read_text().strip() == content


def test_minion_in_a_pod_is_accepted_and_has_the_rights_of_an_app(minion, cluster, ns, fresh):
    text = manual.block_with("topics/installing.md", "kind: ServiceAccount")
    cluster.create_namespace(fresh)
    text = text.replace("namespace: salt", f"namespace: {fresh}").replace("shop", ns)
    assert minion.present(text.replace("replicas: 1", "replicas: 0")).result is True
    account = {"impersonate": f"system:serviceaccount:{fresh}:salt-minion"}
    deployed = minion.state("app_present", manifest=deployment(), namespace=ns, **account)
    assert deployed.result is True, deployed.comment
