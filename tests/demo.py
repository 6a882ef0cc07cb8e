"""`make demo`: the example in examples/shop, on a cluster and a Salt of its own."""

import shlex
from pathlib import Path

from tests.harness import cluster, site

EXAMPLE = Path(__file__).parents[1] / "examples/shop"


def show(salt, why, line):
    print(f"\n# {why}\n$ salt {line}", flush=True)
    done = salt.salt(*shlex.split(line))
    print(done.stdout, end="", flush=True)
    if done.returncode:
        raise SystemExit(done.stderr + f"salt exited with status {done.returncode}")


def main():
    with_node = cluster.can_run_pods()
    print("Starting a Kubernetes cluster, a Salt master and a minion...", flush=True)
    with (
        cluster.start(with_node) as k8s,
        site.start(k8s.kubeconfig, EXAMPLE / "states", EXAMPLE / "pillar") as salt,
    ):
        show(salt, "Preview on an empty cluster.", "'*' state.apply shop test=True")
        show(salt, "Apply.", "'*' state.apply shop")
        show(
            salt,
            "Preview a change.",
            """'*' state.apply shop test=True pillar='{"currency": "CHF"}'""",
        )
        show(
            salt,
            "Apply one file, without a state.",
            "'*' kubernetes.apply source=salt://cm.yaml template=jinja namespace=shop",
        )
        if with_node:
            k8s.kubectl("wait", "--for=condition=Ready", "pod/x", "-n", "shop", "--timeout=2m")
            salt.refresh_resources(until="pod:shop/x")
            show(salt, "A Pod is a target.", "'pod:shop/x' kuberesource_cmd.run hostname")
        else:
            print(f"\n{cluster.NEEDS_ROOT}: run this as root to see a Pod as a target.")
        print("\nCleaning up.")


if __name__ == "__main__":
    main()
