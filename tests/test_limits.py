"""Input past a limit, under a cap on memory and processor time; and text that must stay text."""

import io
import json
import os
import resource
import tarfile

import pytest
from salt.exceptions import CommandExecutionError, SaltInvocationError

from tests.harness.site import bridges_of

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: one}\n"
BOMB = "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
FILES = {
    "larger than the limit of 64 MiB": lambda: HEAD + "#" * (65 << 20),
    "limit of 4 million values": lambda: HEAD + "x: [" + "1," * (20 << 20) + "]",
    "limit of 20000 objects": lambda: (HEAD + "---\n") * 500_000,
    "more than 200 levels deep": lambda: HEAD + "x: " + "[" * 9000 + "]" * 9000,
    "max depth of 10000": lambda: HEAD + "x: " + "[" * 1_000_000,
    "aliases expand to more than 64 MiB": lambda: HEAD + "a0: &a0 x\n" + BOMB,
}


@pytest.fixture
def capped(minion):
    """The functions of a job whose bridge, with its plugins, is killed past 1 GiB or 20 s."""
    with minion.job() as functions:
        earlier = bridges_of(os.getpid())
        functions["kubernetes.ping"]()
        (bridge,) = set(bridges_of(os.getpid())) - set(earlier)
        bridge.rlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        bridge.rlimit(resource.RLIMIT_CPU, (20, 20))
        yield functions


@pytest.mark.parametrize("refusal", FILES)
def test_file_past_a_limit_is_refused(capped, tmp_path, refusal):
    (path := tmp_path / "big.yaml").write_text(FILES[refusal]())
    with pytest.raises(CommandExecutionError, match=refusal) as refused:
        capped["kubernetes.apply"](source=str(path), namespace="default")
    assert len(str(refused.value)) < 300
    path.unlink()


def test_limits_hold_for_all_files_of_a_source_together(capped, tmp_path):
    (path := tmp_path / "some.yaml").write_text((HEAD + "---\n") * 1000)
    with pytest.raises(CommandExecutionError, match="source has more than the limit of 20000"):
        capped["kubernetes.apply"](source=[str(path)] * 1000, namespace="default")
    path.write_text("#" * (10 << 20))
    with pytest.raises(CommandExecutionError, match="larger than the limit of 64 MiB"):
        capped["kubernetes.apply"](source=[str(path)] * 1000, namespace="default")


def test_argument_past_the_limit_of_a_frame_is_refused_and_the_job_goes_on(capped):
    with pytest.raises(SaltInvocationError, match="larger than the limit of 255 MiB"):
        capped["kubernetes.apply"](manifest="#" * (256 << 20))
    assert capped["kubernetes.ping"]() is True


def test_chart_that_unpacks_past_the_limit_is_refused(capped, tmp_path):
    about = json.dumps({"apiVersion": "v2", "name": "big", "version": "1.0.0"}).encode()
    files = {"Chart.yaml": about, **{f"f{n}": bytes(4 << 20) for n in range(80)}}
    with tarfile.open(path := tmp_path / "big.tgz", "w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            (entry := tarfile.TarInfo(f"big/{name}")).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    with pytest.raises(CommandExecutionError, match="exceeds maximum decompressed size"):
        capped["kubernetes.apply"](source=str(path), namespace="default")


def test_copy_past_the_limit_is_refused_before_it_fills_a_disk(capped, shop, tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(65 << 30)
    capped["kubernetes.exec"]("x", "truncate -s 65G /tmp/sparse", shop)
    for function, source in (("cp_to", str(tmp_path / "sparse")), ("cp_from", "/tmp/sparse")):
        with pytest.raises(CommandExecutionError, match="larger than the limit of 64 GiB"):
            capped[f"kubernetes.{function}"]("x", source, "/tmp", shop)
    capped["kubernetes.exec"]("x", "rm /tmp/sparse", shop)


def test_path_that_looks_like_an_option_stays_a_path(minion, shop, tmp_path, monkeypatch):
    name = "--to-command=id; $(id)"
    (tmp_path / name).write_text("text")
    (back := tmp_path / "back").mkdir()
    monkeypatch.chdir(tmp_path)
    minion.call("kubernetes.exec", "x", ["mkdir", "/-v"], shop)
    minion.call("kubernetes.cp_to", "x", name, "-v", shop)
    minion.call("kubernetes.cp_from", "x", f"-v/{name}", str(back), shop)
    assert (back / name).read_text() == "text"
