"""Get started and the guides, followed from top to bottom in the playground.

A block that starts with a path is saved there, and each command of a console block is run
and must print what is shown. The pages share a cluster, so each has a namespace of its own.
"""

import json
import re
import subprocess
import time

import pytest
import yaml

from tests import manual
from tests.acceptance import playground
from tests.acceptance.transcript import commands_in, matches
from tests.objects import configmap, workload

ELSEWHERE = {
    "guides/clusters.md": "tests/orchestration/test_clusters.py",
    "guides/from-terraform.md": "tests/test_terraform_examples.py",
    "guides/nodes.md": "tests/orchestration/test_roll.py",
}
PAGES = [page for page in manual.pages("get-started.md", "guides/*.md") if page not in ELSEWHERE]
FAILURE = re.compile(r"Result: False|^ERROR|^Error", re.MULTILINE)
EVENTUALLY = "the test repeats this until it holds"


def deployed_by(manager, namespace, **marks):
    """Return commands that leave the objects of a guide as another tool would have."""
    web = workload("Deployment", image="busybox:1", command=["httpd", "-f"])
    objects = [configmap("settings", language="en"), web]
    for each in objects:
        each["metadata"] |= marks
    items = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    return f"""
        kubectl create namespace {namespace}
        kubectl create -n {namespace} --field-manager={manager} -f - <<<'{items}'
    """


BEFORE = {
    "guides/from-argocd-flux.md": deployed_by(
        "kustomize-controller",
        "search",
        labels={
            "kustomize.toolkit.fluxcd.io/name": "search",
            "kustomize.toolkit.fluxcd.io/namespace": "flux-system",
        },
    ),
    "guides/from-kapp.md": deployed_by("kapp", "tickets", labels={"kapp.k14s.io/app": "17"})
    + "kubectl create configmap tickets -n tickets",
    "guides/from-saltext-kubernetes.md": """
        kubectl create namespace news
        kubectl create configmap settings -n news --from-literal=language=en \
            --field-manager=OpenAPI-Generator
    """,
}


def settings_of(role, blocks, local):
    """The daemons get their files before they start, where a reader restarts them."""
    files = [each for each in blocks if (each.path or "").startswith(f"/etc/salt/{role}.d/")]
    return {key: value for each in files for key, value in yaml.safe_load(local(each.text)).items()}


@pytest.mark.parametrize("page", PAGES)
def test_page_does_what_it_shows(page, cluster, needs_node, tmp_path):
    def local(text):
        return re.sub(r"/srv/|/var/log/|/etc/salt/", f"{tmp_path}/", text)

    def run(command):
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        shell = ["bash", "-e", "-o", "pipefail", "-c", local(command)]
        done = subprocess.run(shell, cwd=tmp_path, env=environment, **output)
        print(f"$ {command}\n{done.stdout}", end="")
        return bool(done.returncode), done.stdout.replace(f"{tmp_path}/", "/srv/")

    def check(command, shown, seconds):
        deadline = time.monotonic() + seconds
        while True:
            has_failed, real = run(command)
            if has_failed == bool(FAILURE.search(shown)) and matches(shown, real):
                return
            assert time.monotonic() < deadline, f"$ {command}\n{real}\nThe page has:\n{shown}"
            time.sleep(1)

    blocks = manual.blocks_of(page)
    assert any(block.language == "console" for block in blocks)
    settings = {role: settings_of(role, blocks, local) for role in ("master", "minion")}
    with playground.start(cluster, tmp_path, **settings) as environment:
        check(BEFORE.get(page, "true"), "...", 0)
        for block in blocks:
            if (block.path or "").startswith("/srv/"):
                path = tmp_path / block.path.removeprefix("/srv/")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(local(block.text))
            elif block.language == "console":
                for command, shown in commands_in(block.text):
                    check(command, shown, 60 if block.note == EVENTUALLY else 0)
