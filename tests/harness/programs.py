"""The real helm and kubectl, and the tests' own Go programs."""

import os
from pathlib import Path

from tests.harness.cluster import PROGRAMS
from tests.harness.processes import BRIEF, run

ROOT = Path(__file__).parents[2]
OUTSIDE_FILES = ROOT.parent / "shared"


def build(package, into):
    """Return the path of a program. With the wheel's settings, little is left to compile."""
    binary = into / Path(package).name
    flags = ("-trimpath", "-buildvcs=false", "-ldflags=-s -w")
    environment = os.environ | BRIEF | {"CGO_ENABLED": "0"}
    run("go", "build", *flags, "-o", binary, f"./{package}", cwd=ROOT, env=environment)
    return binary


def helm_path(major):
    return ROOT / f".work/helm{major}/bin/helm"


def _environment(home):
    return {"HOME": str(home), "PATH": os.defpath, "KUBECONFIG": os.devnull} | BRIEF


def helm(home, *arguments, major=4):
    """Run helm with no settings but those in home."""
    return run(helm_path(major), *arguments, env=_environment(home), cwd=home)


def kustomize(home, directory):
    flags = ("--enable-helm", f"--helm-command={helm_path(3)}")
    return run(PROGRAMS / "kubectl", "kustomize", *flags, directory, env=_environment(home))
