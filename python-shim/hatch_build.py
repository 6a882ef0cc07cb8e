"""Adds the binary, and the Salt modules that it declares, to the wheel."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMMAND = "./cmd/salt-k8s-bridge"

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
        binary = Path(self._staging.name, "bin", "salt-k8s-bridge")
        flags = f"-ldflags=-s -w -X main.version={self.metadata.version}"
        self._go("build", "-trimpath", "-buildvcs=false", flags, "-o", str(binary), COMMAND)
        subprocess.run([binary, "generate", "python", self._staging.name], check=True)

        build_data["force_include"][self._staging.name] = "saltext/k8s_bridge"
        build_data["pure_python"] = False
        tags = PLATFORM_TAGS[system, architecture]
        build_data["tag"] = f"py3-none-{tags}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()

    def _go(self, *arguments: str) -> str:
        environment = {**os.environ, "CGO_ENABLED": "0"}
        return subprocess.check_output(
            ["go", *arguments], cwd=self.root, env=environment, text=True
        )
