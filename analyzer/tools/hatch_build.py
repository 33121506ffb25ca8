"""Builds the Python packages: a wheel that holds the native program beside the Python package,
and a source package that holds the dependencies too, so that it builds offline.

The compiler is Zig's `cc`, which pip downloads, so the user needs none. On Linux it links against
an old glibc whatever this machine has. Linking statically would also be portable, but then iconv
cannot load the Asian code pages.
"""

from __future__ import annotations

import importlib.util
import os
import platform
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).parent))

from build_program import DEPS, ROOT, Build, BuildError, Toolchain, fetch, from_variable
from fetch_dependencies import read_folder

ZIG = "ziglang==0.15.2"
OLDEST_GLIBC = "2.17"
OLDEST_MACOS = "11.0"
# Names another platform to build the wheel for, such as windows-x86_64.
TARGET_VARIABLE = "PICKLEPROOF_TARGET"
SYSTEMS = ("linux", "macos", "windows")
MACHINES = ("x86_64", "aarch64")
MACHINE_NAMES = {"amd64": "x86_64", "arm64": "aarch64"}


class Target(NamedTuple):
    system: str
    machine: str
    suits_zig: bool


def find_target() -> Target:
    """A compiler that the user names always wins over Zig."""
    has_compiler = bool(os.environ.get("CC"))
    named = os.environ.get(TARGET_VARIABLE)
    if named:
        known = [f"{system}-{machine}" for system in SYSTEMS for machine in MACHINES]
        if named not in known:
            sys.exit(f"error: {TARGET_VARIABLE} is `{named}`, and takes one of: {' '.join(known)}")
        system, machine = named.split("-")
        return Target(system, machine, not has_compiler)
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
    # On Windows, platform.machine() is the processor's even for a Python that is emulated.
    machine = sysconfig.get_platform()[len("win-") :] if system == "windows" else platform.machine()
    machine = MACHINE_NAMES.get(machine, machine)
    is_known = machine in MACHINES and (system != "linux" or platform.libc_ver()[0] == "glibc")
    return Target(system, machine, is_known and not has_compiler)


def oldest_macos() -> str:
    return os.environ.get("MACOSX_DEPLOYMENT_TARGET") or OLDEST_MACOS


def toolchain_for(target: Target) -> Toolchain:
    zig = importlib.util.find_spec("ziglang") if target.suits_zig else None
    if not zig or not zig.origin:
        compiler = from_variable("CC") or ["gcc" if target.system == "windows" else "cc"]
        if target.system == "macos":
            compiler.append(f"-mmacosx-version-min={oldest_macos()}")
        return Toolchain(target.system, compiler)
    suffix = {"linux": f"-gnu.{OLDEST_GLIBC}", "macos": f".{oldest_macos()}", "windows": "-gnu"}
    triple = f"{target.machine}-{target.system}{suffix[target.system]}"
    program = str(Path(zig.origin).with_name("zig"))
    return Toolchain(target.system, [program, "cc", "-target", triple], is_zig=True)


def platform_tag(target: Target, toolchain: Toolchain) -> str:
    machine = target.machine
    if target.system == "windows":
        return {"x86_64": "win_amd64", "aarch64": "win_arm64"}.get(machine, "win32")
    if target.system == "macos":
        major, minor = f"{oldest_macos()}.0".split(".")[:2]
        # From macOS 11, pip knows only tags that end in 0, so a later minor version rounds up.
        version = f"10_{minor}" if major == "10" else f"{int(major) + (minor != '0')}_0"
        return f"macosx_{version}_{machine.replace('aarch64', 'arm64')}"
    if toolchain.is_zig:
        # The second tag is the first one's old name, and the only one that pip knows before 20.3.
        return f"manylinux_2_17_{machine}.manylinux2014_{machine}"
    if os.environ.get(TARGET_VARIABLE):
        return f"linux_{machine}"
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


# How many type arguments the base takes depends on the version of hatchling.
class NativeBuild(BuildHookInterface):  # type: ignore[type-arg]
    scratch: Path | None = None

    def dependencies(self) -> list[str]:
        """On a Linux with a compiler, the source package asks for no download."""
        target = find_target()
        is_source_package = Path(self.root, "PKG-INFO").exists()
        is_native_linux = target.system == "linux" and not os.environ.get(TARGET_VARIABLE)
        can_do_without = is_source_package and is_native_linux and shutil.which("cc")
        needs_zig = self.target_name == "wheel" and target.suits_zig and not can_do_without
        return [ZIG] if needs_zig else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            if self.target_name == "sdist":
                self.add_dependencies(build_data)
            else:
                self.add_program(build_data)
        except BuildError as error:
            self.finalize(version, build_data, "")
            sys.exit(f"error: {error}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch, ignore_errors=True)

    def add_dependencies(self, build_data: dict[str, Any]) -> None:
        for dependency in fetch(leaving_out=[]):
            folder = DEPS / dependency.name
            for name in read_folder(dependency, ROOT / folder):
                build_data["force_include"][str(ROOT / folder / name)] = (folder / name).as_posix()

    def add_program(self, build_data: dict[str, Any]) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="pickleproof-"))
        target = find_target()
        toolchain = toolchain_for(target)
        build = Build(toolchain, self.scratch)
        program, notices = build.program(), build.notices()
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag(target, toolchain)}"
        build_data["shared_scripts"][str(program)] = program.name
        build_data["extra_metadata"][str(notices)] = notices.name
