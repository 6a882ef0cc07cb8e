"""Adds the binary, the Salt modules that it declares, and its licence notices to the wheel."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMMAND = "./cmd/salt-k8s-bridge"

NOTICES = "THIRD-PARTY-NOTICES"
PREAMBLE = """\
bin/salt-k8s-bridge is built with the Go modules below, unchanged.
`go mod download MODULE@VERSION` fetches the source of any of them.
"""
LINKED = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"

# The binary is static, so any C library will do.
PLATFORM_TAGS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
}


class BridgeHook(BuildHookInterface):  # type: ignore[type-arg]  # they vary by release
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("An editable install would lack the binary; install without -e.")
        if shutil.which("go") is None:
            raise SystemExit("Building from source needs Go on PATH; a wheel does not.")
        system, architecture = self._go("env", "GOOS", "GOARCH").split()
        if (system, architecture) not in PLATFORM_TAGS:
            raise SystemExit(f"{system} on {architecture} is not supported.")

        self._staging = tempfile.TemporaryDirectory()
        staged = Path(self._staging.name)
        binary = staged / "bin/salt-k8s-bridge"
        flags = ("-trimpath", "-buildvcs=false")
        linking = f"-ldflags=-s -w -X main.version={self.metadata.version}"
        self._go("build", *flags, linking, "-o", str(binary), COMMAND)
        if self._go("env", "GOHOSTOS", "GOHOSTARCH").split() == [system, architecture]:
            subprocess.run([binary, "generate", "python", staged], check=True)
        else:
            self._go("run", *flags, COMMAND, "generate", "python", str(staged), GOOS="", GOARCH="")
        (staged / NOTICES).write_bytes(self._notices())

        build_data["force_include"][self._staging.name] = "saltext/k8s_bridge"
        build_data["pure_python"] = False
        tags = PLATFORM_TAGS[system, architecture]
        build_data["tag"] = f"py3-none-{tags}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()

    def _notices(self) -> bytes:
        """Return the licences of Go, and of each module and package that is linked in."""
        go_version, go_root = self._go("env", "GOVERSION", "GOROOT").splitlines()
        folders = {(f"Go {go_version}", Path(go_root)): {Path(go_root)}}
        for line in self._go("list", "-deps", "-f", LINKED, COMMAND).splitlines():
            name, root, package = line.split("\t")
            below = {Path(package), *Path(package).parents} - set(Path(root).parents)
            folders.setdefault((name, Path(root)), set()).update(below)
        parts = [PREAMBLE.encode()]
        for (name, top), within in sorted(folders.items()):
            files = sorted(file for each in within for file in each.iterdir() if _is_notice(file))
            if not files and top != Path(go_root):  # a distribution's Go has it elsewhere
                raise SystemExit(f"{name} has no licence file.")
            for file in files:
                parts += [f"==== {name}: {file.relative_to(top)}\n".encode(), file.read_bytes()]
        return b"\n".join(parts)

    def _go(self, *arguments: str, **variables: str) -> str:
        environment = {**os.environ, "CGO_ENABLED": "0", **variables}
        return subprocess.check_output(
            ["go", *arguments], cwd=self.root, env=environment, text=True
        )


def _is_notice(file: Path) -> bool:
    named = re.match(r"(?i)licen[cs]e|copying|notice|patents", file.name)
    return bool(named) and file.is_file() and file.suffix != ".go"
