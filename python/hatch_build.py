"""Builds the doccls program into the wheel, for the system that GOOS and GOARCH name."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The program is static, so one Linux wheel suits any C library. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class GoBuild(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building doccls from source needs Go 1.26 on PATH; a wheel needs no Go")
        go = {"cwd": self.root, "env": os.environ | {"CGO_ENABLED": "0"}, "text": True}
        system, processor = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], **go).split()
        self.folder = tempfile.TemporaryDirectory()
        program = Path(self.folder.name, "doccls.exe" if system == "windows" else "doccls")
        subprocess.check_call(["go", "build", "-ldflags=-s -w", "-o", program, "./cmd/doccls"], **go)
        build_data["shared_scripts"][str(program)] = program.name
        build_data["pure_python"] = False
        if platform := PLATFORMS.get(f"{system}/{processor}"):
            build_data["tag"] = "py3-none-" + platform
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
