"""Builds the Python packages: a wheel that holds the native program beside the Python package,
and a source package that holds the dependencies too, so that it builds offline.

On Linux the compiler is Zig's `cc`, which links against an old glibc whatever this machine has.
Linking statically would also be portable, but then iconv cannot load the Asian code pages.
"""

from __future__ import annotations

import importlib.util
import os
import platform
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ZIG = "ziglang==0.15.2"
ZIG_MACHINES = ("x86_64", "aarch64")
OLDEST_GLIBC = "2.17"
OLDEST_MACOS = "11.0"
NOTICES = "THIRD-PARTY-NOTICES.txt"


def suits_zig() -> bool:
    """A compiler that the user names always wins."""
    is_glibc = platform.libc_ver()[0] == "glibc"
    return is_glibc and platform.machine() in ZIG_MACHINES and not os.environ.get("CC")


def toolchain(scratch: Path) -> tuple[dict[str, str], str]:
    """The variables for make, and the platform tag that a program built with them earns."""
    machine = platform.machine()
    if sys.platform == "darwin":
        oldest = os.environ.get("MACOSX_DEPLOYMENT_TARGET") or OLDEST_MACOS
        major, minor = f"{oldest}.0".split(".")[:2]
        # From macOS 11, pip knows only tags that end in 0, so a later minor version rounds up.
        version = f"10_{minor}" if major == "10" else f"{int(major) + (minor != '0')}_0"
        return {"MACOSX_DEPLOYMENT_TARGET": oldest}, f"macosx_{version}_{machine}"
    variables = {"LDFLAGS": f"-s {os.environ.get('LDFLAGS', '')}"}
    zig = importlib.util.find_spec("ziglang") if suits_zig() else None
    if not zig or not zig.origin:
        return variables, sysconfig.get_platform().replace("-", "_").replace(".", "_")
    program = shlex.quote(str(Path(zig.origin).with_name("zig")))
    variables["CC"] = f"{program} cc -target {machine}-linux-gnu.{OLDEST_GLIBC}"
    variables["ZIG_GLOBAL_CACHE_DIR"] = variables["ZIG_LOCAL_CACHE_DIR"] = str(scratch / "zig")
    # The second tag is the first one's old name, and the only one that pip knows before 20.3.
    return variables, f"manylinux_2_17_{machine}.manylinux2014_{machine}"


# How many type arguments the base takes depends on the version of hatchling.
class NativeBuild(BuildHookInterface):  # type: ignore[type-arg]
    scratch: Path | None = None

    def dependencies(self) -> list[str]:
        """A source package asks for no download, and uses Zig only if it is there already."""
        is_source_package = Path(self.root, "PKG-INFO").exists()
        needs_zig = self.target_name == "wheel" and suits_zig() and not is_source_package
        return [ZIG] if needs_zig else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "sdist":
            self.add_dependencies(build_data)
        else:
            self.add_program(build_data)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)

    def make(self, *arguments: str, variables: dict[str, str] | None = None) -> None:
        if not shutil.which("make"):
            sys.exit("error: building pickleproof needs make; see docs/install.md")
        command = ["make", f"-j{os.cpu_count() or 1}", f"PYTHON={shlex.quote(sys.executable)}"]
        command += arguments
        env = {**os.environ, **(variables or {})}
        if subprocess.run(command, cwd=self.root, env=env, check=False).returncode:
            sys.exit("error: make failed; its own message is above")

    def add_dependencies(self, build_data: dict[str, Any]) -> None:
        self.make("deps")
        fetcher = runpy.run_path(str(Path(self.root, "analyzer/tools/fetch_dependencies.py")))
        for dependency in fetcher["DEPENDENCIES"]:
            folder = Path(".deps", dependency.name)
            for name in fetcher["read_folder"](dependency, self.root / folder):
                build_data["force_include"][str(self.root / folder / name)] = str(folder / name)

    def add_program(self, build_data: dict[str, Any]) -> None:
        # make gets a relative path, because it cannot cope with a space in the project's own.
        Path(self.root, "build").mkdir(exist_ok=True)
        self.scratch = Path(tempfile.mkdtemp(prefix="wheel-", dir=Path(self.root, "build")))
        build = f"build/{self.scratch.name}"
        variables, tag = toolchain(self.scratch)
        self.make(
            f"BUILD={build}", f"{build}/pickleproof", f"{build}/{NOTICES}", variables=variables
        )
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{tag}"
        build_data["shared_scripts"][str(self.scratch / "pickleproof")] = "pickleproof"
        build_data["extra_metadata"][str(self.scratch / NOTICES)] = NOTICES
