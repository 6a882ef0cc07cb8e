"""`make playground`: a shell in which the manual's commands work as they are written."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

from tests.harness import cluster as clusters
from tests.harness import site
from tests.harness.programs import helm_path

MINION = "deployer"
WELCOME = """
The minion is `deployer`. This directory takes the place of /srv:
states go into salt/, and pillar into pillar/.
salt, salt-run, salt-call, kubectl and helm all use the playground.
`exit` stops it, and deletes this directory.
"""


@contextlib.contextmanager
def start(cluster, srv, master=None, minion=None):
    """Start Salt with its default caches, and yield the environment of a shell."""
    roots = [srv / "salt", srv / "pillar"]
    for root in roots:
        root.mkdir(exist_ok=True)
    minions = {MINION: minion or {}}
    with site.start(cluster.kubeconfig, *roots, minions, master, caches_file_lists=True) as salt:
        config = salt.home / "config"
        config.mkdir()
        (config / "master").symlink_to(salt.home / "master/master")
        (config / "minion").symlink_to(salt.home / MINION / "minion")
        path = [site.SCRIPTS, clusters.PROGRAMS, helm_path(4).parent, os.environ["PATH"]]
        environment = salt.environment | {
            "PATH": os.pathsep.join(map(str, path)),
            "SALT_CONFIG_DIR": str(config),
            "KUBECONFIG": cluster.admin,
            "KUBECACHEDIR": str(salt.home / "kubectl"),
            **{
                f"HELM_{kind}_HOME": str(salt.home / "helm") for kind in ("CACHE", "CONFIG", "DATA")
            },
        }
        try:
            yield environment
        except AssertionError:
            print(salt.log("master")[-4000:], salt.log(MINION)[-4000:], sep="\n")
            raise


def main():
    if not clusters.can_run_pods():
        print(f"{clusters.NEEDS_ROOT}, and no Deployment will become ready.")
    print("Starting a Kubernetes cluster, a Salt master and a minion...", flush=True)
    with (
        clusters.start(clusters.can_run_pods()) as cluster,
        tempfile.TemporaryDirectory(prefix="playground-") as srv,
        start(cluster, Path(srv)) as environment,
    ):
        print(WELCOME, flush=True)
        # A profile could set KUBECONFIG or PATH, and so lead the commands to a real cluster.
        shell = ["bash", "--noprofile", "--norc"]
        subprocess.call(shell, cwd=srv, env=environment | {"PS1": "playground$ "})


if __name__ == "__main__":
    main()
