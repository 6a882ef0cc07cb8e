"""The sessions that need a Python environment. `make` runs them after setting up."""

from __future__ import annotations

import itertools
import os
import shutil
import urllib.request
from pathlib import Path

import nox

nox.options.default_venv_backend = "uv|virtualenv"
nox.options.envdir = ".work/nox"
nox.options.reuse_venv = "yes"
nox.options.sessions = ["lint", "go", "tests"]

ON_A_CLUSTER = ["python", "-m", "tests.harness.cluster"]
# There are more workers than cores, since some wait for Pods and for Salt's timeouts.
IN_PARALLEL = ["--numprocesses=5", "--dist=loadfile", "--no-loadscope-reorder"]
NEWEST = "newest"
VULNERABILITIES = os.environ.get("GOVULNDB", "https://vuln.go.dev")


def install_groups(session: nox.Session, *groups: str, salt: str = "") -> None:
    """salt, if given, is the major version to install in place of the groups' own."""
    listed = nox.project.dependency_groups(nox.project.load_toml("pyproject.toml"), *groups)
    packages = [f"salt=={salt}.*" if salt and each.startswith("salt") else each for each in listed]
    # Salt starts twice as fast from bytecode, which uv does not write by default.
    session.install(*packages, env={"UV_COMPILE_BYTECODE": "1"})


def install_wheel(session: nox.Session) -> Path:
    """Build a wheel of the checkout, and install it as a user would."""
    folder = Path(session.create_tmp())
    for old in folder.glob("*.whl"):
        old.unlink()
    session.run("hatchling", "build", "--target", "wheel", "--directory", folder, silent=True)
    (wheel,) = folder.glob("*.whl")
    session.run("python", "-m", "pip", "install", "--force-reinstall", wheel, silent=True)
    return wheel


def other_environment(session: nox.Session, name: str, *packages: str | Path) -> Path:
    """Return the Python of an environment that has only Salt and these, as bytecode."""
    python = Path(session.create_tmp(), name, "bin", "python").absolute()
    session.run("python", "-m", "venv", "--without-pip", python.parents[1])
    install = ("python", "-m", "pip", "--python", python, "install")
    session.run(*install, "salt>=3008,<3009", *packages, silent=True)
    return python


def other_salt(session: nox.Session, version: str) -> Path:
    """Return a folder with a Salt 3008, or the newest, to put before the environment's own.

    It runs on the environment's dependencies, since its own pins may not resolve.
    """
    folder = Path(session.create_tmp(), f"salt-{version}").absolute()
    shutil.rmtree(folder, ignore_errors=True)
    wanted = "salt>=3008,<3009" if version == NEWEST else f"salt=={version}"
    session.install("--no-deps", f"--target={folder}", wanted, env={"UV_COMPILE_BYTECODE": "1"})
    return folder


def run_pytest(session: nox.Session, *selection: str) -> None:
    """A run with arguments of its own may need no cluster, so pytest starts one if it does."""
    command = ["pytest", *session.posargs]
    session.run(*(command if session.posargs else ON_A_CLUSTER + command + IN_PARALLEL), *selection)


def version_in(folder: Path) -> str:
    (described,) = folder.glob("salt-*.dist-info")
    return described.stem.removeprefix("salt-")


def old_extension(version: str) -> tuple[str, str]:
    # Some of its functions fail with later Python clients.
    return f"saltext.kubernetes=={version}", "kubernetes<37"


@nox.session
def lint(session: nox.Session) -> None:
    """Check the Python code's style and types."""
    install_groups(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")


@nox.session
def go(session: nox.Session) -> None:
    """Run the Go tests, beside a cluster."""
    install_groups(session, "cluster")
    arguments = session.posargs or ["-timeout=20m", "./..."]
    session.run(*ON_A_CLUSTER, "go", "test", *arguments)


@nox.session
def tests(session: nox.Session) -> None:
    """Test the installed wheel in real Salt, on a real cluster."""
    install_groups(session, "test")
    session.env["BRIDGE_TEST_WHEEL"] = str(install_wheel(session).absolute())
    run_pytest(session)


@nox.session
def orchestration(session: nox.Session) -> None:
    """Roll Nodes, and deploy to two clusters. Each file starts clusters of its own."""
    install_groups(session, "test")
    install_wheel(session)
    session.run("pytest", *(session.posargs or ["tests/orchestration", *IN_PARALLEL]))


@nox.session
def acceptance(session: nox.Session) -> None:
    """Follow the manual's tutorial and guides, and upgrade from the last release."""
    install_groups(session, "test")
    install_wheel(session)
    everything = ["tests/acceptance", "--numprocesses=3"]
    session.run(*ON_A_CLUSTER, "pytest", *(session.posargs or everything))


@nox.session
def salts(session: nox.Session) -> None:
    """Run the tests of resources on other Salts: each VERSION or MASTER/MINION that is given.

    With none, that is every 3008, and the oldest with the newest in both ways.
    """
    install_groups(session, "test")
    install_wheel(session)
    pairs = session.posargs
    if not pairs:
        last = int(version_in(other_salt(session, NEWEST)).split(".")[1])
        pairs = [f"3008.{patch}" for patch in range(last + 1)]
        pairs += [f"3008.0/{NEWEST}", f"{NEWEST}/3008.0"]
    files = [*sorted(Path("tests").glob("test_resource*.py")), Path("tests/test_doctor.py")]
    for pair in pairs:
        folders = [other_salt(session, version) for version in pair.split("/")]
        master, minions = folders[0], folders[-1]
        session.log(f"The master has Salt {version_in(master)}, the minions {version_in(minions)}")
        paths = {"PYTHONPATH": str(master), "BRIDGE_TEST_MINIONS_SALT": str(minions)}
        session.run(*ON_A_CLUSTER, "pytest", *IN_PARALLEL, *files, env=paths)


@nox.session
def faults(session: nox.Session) -> None:
    """Break each thing that resources take from the newest Salt, in each way."""
    install_groups(session, "test")
    install_wheel(session)
    variables = {"PYTHONPATH": str(other_salt(session, NEWEST)), "BRIDGE_TEST_ALL_FAULTS": "1"}
    arguments = session.posargs or ["--numprocesses=3"]
    session.run("pytest", "tests/test_resource_faults.py", *arguments, env=variables)


@nox.session
@nox.parametrize("version", ["2.1.0", "3.0.0"])
def compare(session: nox.Session, version: str) -> None:
    """Compare with saltext-kubernetes, which gets an environment of its own."""
    install_groups(session, "test")
    install_wheel(session)
    python = other_environment(session, "old", *old_extension(version))
    # Results are held to the newest version alone.
    files = "tests/compare" if version == "3.0.0" else "tests/compare/test_switch.py"
    old = {"SALTEXT_KUBERNETES_PYTHON": str(python), "SALTEXT_KUBERNETES_VERSION": version}
    session.run("pytest", files, *session.posargs, env=old)


@nox.session
@nox.parametrize("salt", ["3006", "3007"])
def older(session: nox.Session, salt: str) -> None:
    """Run the tests on a Salt that has no resources."""
    install_groups(session, "test", salt=salt)
    install_wheel(session)
    selection = (
        "--override-ini=norecursedirs=acceptance compare orchestration",
        "--ignore-glob=tests/test_resource*",
    )
    run_pytest(session, *selection)


@nox.session
def dist(session: nox.Session) -> None:
    """Build the sdist, and a wheel for each platform, into dist."""
    install_groups(session, "build")
    shutil.rmtree("dist", ignore_errors=True)
    session.run("hatchling", "build", "--target", "sdist")
    for system, architecture in itertools.product(("linux", "darwin"), ("amd64", "arm64")):
        platform = {"GOOS": system, "GOARCH": architecture}
        session.run("hatchling", "build", "--target", "wheel", env=platform)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual as a site, into .work/site."""
    install_groups(session, "docs")
    session.run("sphinx-build", "--fail-on-warning", "--fresh-env", "--quiet", "docs", ".work/site")


@nox.session(python=False)
def vulnerabilities(session: nox.Session) -> None:
    """Look for known vulnerabilities in the Go code that is reached."""
    try:
        urllib.request.urlopen(f"{VULNERABILITIES}/index/db.json", timeout=10).close()
    except OSError as error:
        session.skip(f"{VULNERABILITIES} cannot be reached: {error}")
    program = "golang.org/x/vuln/cmd/govulncheck@v1.11.0"
    session.run("go", "run", program, f"-db={VULNERABILITIES}", "./...")


@nox.session
def bench(session: nox.Session) -> None:
    """Measure speed."""
    install_groups(session, "test", "bench")
    wheel = install_wheel(session)
    other_environment(session, "plain")
    other_environment(session, "old", *old_extension("3.0.0"))
    ours = other_environment(session, "ours", wheel)
    # The wheel's version stays the same while its code changes.
    again = ("install", "--force-reinstall", "--no-deps", wheel)
    session.run("python", "-m", "pip", "--python", ours, *again, silent=True)
    session.env["BENCH_ENVIRONMENTS"] = str(ours.parents[2])
    everything = [[name] for name in ("converging", "templates", "waiting", "resources")]
    everything.append(["watching", "120"])
    for name, *arguments in [session.posargs] if session.posargs else everything:
        session.run("python", "-m", f"tests.benchmarks.{name}", *arguments)


@nox.session
def shell(session: nox.Session) -> None:
    """Open a shell, in which all tests share one cluster."""
    install_groups(session, "test")
    install_wheel(session)
    program = session.posargs or [os.environ.get("SHELL", "sh")]
    session.run(*ON_A_CLUSTER, *program)


@nox.session
def demo(session: nox.Session) -> None:
    """Show the example in examples/shop."""
    install_groups(session, "test")
    install_wheel(session)
    session.run("python", "-m", "tests.demo")


@nox.session
def playground(session: nox.Session) -> None:
    """Open a shell with a cluster, a master and a minion, in which to follow the manual."""
    install_groups(session, "test")
    install_wheel(session)
    session.run("python", "-m", "tests.acceptance.playground")


@nox.session
def protoc(session: nox.Session) -> None:
    """Generate both sides of the shim's wire, and of the plugins'."""
    install_groups(session, "protoc")
    for generator in (
        "google.golang.org/protobuf/cmd/protoc-gen-go",
        "google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.5.1",
    ):
        into = {"GOBIN": str(Path(session.bin).absolute())}
        session.run("go", "install", generator, env=into, external=True)
    shim, plugins = "python-shim/saltext/k8s_bridge", "internal/source/pluginwire"
    for proto, others in {
        Path("internal/salt/rpc/k8s_bridge.proto"): [f"--python_out={shim}", f"--pyi_out={shim}"],
        Path(plugins, "source_plugin.proto"): [f"--go-grpc_out=paths=source_relative:{plugins}"],
    }.items():
        session.run(
            *("python", "-m", "grpc_tools.protoc", f"--proto_path={proto.parent}"),
            *(f"--go_out=paths=source_relative:{proto.parent}", *others, proto.name),
        )
