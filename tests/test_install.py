"""The ways to install, each into an empty folder outside the checkout."""

import filecmp
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.harness.processes import BRIEF, run

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the checkout as it is now, committed or not."""
    copy = tmp_path_factory.mktemp("repository")
    listed = run(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT
    )
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    git = ("git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        run(*git, *step)
    return copy


def pip(verb, *arguments, **variables):
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
    return run(
        sys.executable, "-m", "pip", verb, *offline, *arguments, env=os.environ | BRIEF | variables
    )


def assert_works(minion, target):
    environment = {**os.environ, "PYTHONPATH": str(target)}
    where = "import saltext.k8s_bridge as shim; print(shim.__file__)"
    assert run(sys.executable, "-c", where, env=environment).startswith(str(target))
    assert (
        minion.salt_call("--out=txt", "kubernetes.ping", env=environment).stdout == "local: True\n"
    )


def wheel_of(source, folder):
    pip("wheel", "--wheel-dir", folder, source)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """The one that nox has built of the checkout just now, or else a new one."""
    built = os.environ.get("BRIDGE_TEST_WHEEL")
    return Path(built) if built else wheel_of(repository, tmp_path_factory.mktemp("wheel"))


def test_install_from_git(minion, repository, tmp_path):
    pip("install", "--target", tmp_path, f"git+file://{repository}")
    assert_works(minion, tmp_path)


def test_sdist_gives_the_same_wheel_to_the_byte(repository, wheel, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=repository)
    (sdist,) = tmp_path.glob("*.tar.gz")
    assert filecmp.cmp(wheel_of(sdist, tmp_path), wheel, shallow=False)


def test_wheel_has_the_licence_of_each_module_in_its_binary(wheel, tmp_path):
    shutil.unpack_archive(wheel, tmp_path, "zip")
    package = tmp_path / "saltext/k8s_bridge"
    (package / "bin/salt-k8s-bridge").chmod(0o755)
    built_with = run("go", "version", "-m", package / "bin/salt-k8s-bridge")
    linked = {"@".join(each) for each in re.findall(r"\tdep\t(\S+)\t(\S+)", built_with)}
    notices = (package / "THIRD-PARTY-NOTICES").read_text(errors="replace")
    assert len(linked) > 50
    assert linked == set(re.findall(r"^==== (\S+@\S+):", notices, re.MULTILINE))


def test_wheel_is_for_one_platform_and_needs_no_go(minion, wheel, tmp_path):
    assert "-py3-none-" in wheel.name
    assert not wheel.name.endswith("-any.whl")
    pip("install", "--target", tmp_path / "site", wheel, PATH="")
    assert_works(minion, tmp_path / "site")


def test_both_packages_installed_is_said_loudly(minion, ns, tmp_path):
    (tmp_path / "saltext/kubernetes").mkdir(parents=True)
    (tmp_path / "saltext/kubernetes/__init__.py").touch()
    state = ("state.single", "kubernetes.configmap_present", "one", f"namespace={ns}")
    done = minion.salt_call(*state, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert "[ERROR   ] saltext-kubernetes and saltext-k8s-bridge are both installed" in done.stderr
    assert "Warnings: saltext-kubernetes and saltext-k8s-bridge" in done.stdout
