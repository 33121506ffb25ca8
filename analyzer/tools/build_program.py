"""Build the program with nothing but Python and a C compiler, from the list in sources.mk.

This is the build behind the wheel. It starts from nothing each time and makes no library; the
Makefile is the one to work with.
"""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import embed_queries
import fetch_dependencies

ROOT = Path(__file__).resolve().parents[2]
DEPS = Path(".deps")
NOTICES = "THIRD-PARTY-NOTICES.txt"

# These run for each finding and not for each line, so they are not worth the optimizer's time.
SELDOM_RUN = (
    *(f"analyzer/{name}/" for name in ("api", "cli", "fix", "lsp", "report", "triage")),
    *(f".deps/{name}/" for name in ("cjson", "tre", "tree-sitter-toml", "utf8proc")),
)
# Zig has the headers of macOS, but of its libraries only libSystem. This describes the other one.
ICONV_STUB = """--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: /usr/lib/libiconv.2.dylib
current-version: 7
compatibility-version: 7
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ _iconv, _iconv_close, _iconv_open ]
...
"""


class BuildError(Exception):
    """The message is all that the user needs."""


@dataclass(frozen=True)
class Toolchain:
    system: str  # as sources.mk names it
    compiler: list[str]
    is_zig: bool = False


def read_lists() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = defaultdict(list)
    for line in (ROOT / "analyzer/sources.mk").read_text("utf-8").splitlines():
        assignment = re.fullmatch(r"(\w+) \+?= ([^$#\\]*)", line)
        if assignment:
            lists[assignment[1]] += assignment[2].split()
        elif line and not line.startswith("#"):
            raise BuildError(f"analyzer/sources.mk may hold only plain assignments, not: {line}")
    return lists


def matching(patterns: list[str]) -> list[str]:
    paths = (path for pattern in patterns for path in ROOT.glob(pattern))
    # Unlike make, glob() finds hidden files, such as the `._name.c` that macOS leaves in archives.
    return sorted(path.relative_to(ROOT).as_posix() for path in paths if path.name[0] != ".")


def fetch(leaving_out: list[str]) -> list[fetch_dependencies.Dependency]:
    wanted = [each for each in fetch_dependencies.DEPENDENCIES if each.name not in leaving_out]
    with ThreadPoolExecutor(len(wanted)) as pool:
        try:
            list(pool.map(lambda each: fetch_dependencies.provide(ROOT / DEPS, each), wanted))
        except (fetch_dependencies.UnavailableError, OSError) as error:
            raise BuildError(str(error)) from None
    return wanted


def from_variable(name: str) -> list[str]:
    words = shlex.split(os.environ.get(name, ""), posix=os.name != "nt")
    return [word.strip('"') for word in words] if os.name == "nt" else words


class Build:
    """Everything that it writes goes into `folder`, except the fetched libraries."""

    def __init__(self, toolchain: Toolchain, folder: Path) -> None:
        self.toolchain, self.folder = toolchain, folder
        self.lists = read_lists()
        self.libraries = [each.name for each in fetch(self.for_system("OTHER_DEPENDENCIES"))]

    def for_system(self, name: str) -> list[str]:
        return self.lists[f"{name}_{self.toolchain.system}"]

    def fetched(self, name: str) -> list[str]:
        paths = [path for path in self.lists[name] if path.split("/")[0] in self.libraries]
        return [f"{DEPS}/{path}" for path in paths]

    def run(self, *arguments: str, cwd: Path = ROOT) -> None:
        command = [*self.toolchain.compiler, *arguments]
        cache = str(self.folder / "zig")
        env = {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache, **os.environ}
        try:
            status = subprocess.run(command, cwd=cwd, env=env, check=False).returncode
        except OSError as error:
            raise BuildError(
                f"cannot run the C compiler `{command[0]}`: {error.strerror}. Name another in CC, "
                "or install `ziglang` where the build runs"
            ) from None
        if status:
            raise BuildError("the C compiler failed; its own message is above")

    def optimization(self, source: str) -> list[str]:
        flags = from_variable("CFLAGS") or [
            "-O0" if source.startswith(SELDOM_RUN) else "-O2",
            "-g0",
        ]
        # Without optimization, Zig would add a sanitizer.
        return ["-fno-sanitize=undefined", *flags] if self.toolchain.is_zig else flags

    def compile(self, number: int, source: str) -> str:
        flags = [*self.lists["COMMON_FLAGS"], *self.for_system("FLAGS"), *from_variable("CPPFLAGS")]
        for folder in self.fetched("DEPENDENCY_INCLUDES"):
            flags += ["-isystem", folder]
        if source.startswith(f"{DEPS}/"):
            flags += [*self.lists["DEPENDENCY_FLAGS"], f"-I{Path(source).parent}"]
        else:
            flags += self.lists["OWN_FLAGS"]
        sys.stdout.write(f"  cc      {source}\n")
        sys.stdout.flush()
        name = f"{number}.o"
        self.run(*flags, *self.optimization(source), "-c", "-o", str(self.folder / name), source)
        return name

    def sources(self) -> list[str]:
        """The libraries first: they take longest, so no core is left alone with one at the end."""
        [other] = self.for_system("OTHER_FOLDER")
        own = matching(self.lists["SOURCE_PATTERNS"])
        queries = self.folder / "queries.c"
        embed_queries.embed(
            queries, [ROOT / name for name in matching(self.lists["QUERY_PATTERNS"])]
        )
        own = [source for source in own if not source.startswith(f"{other}/")]
        return [*self.fetched("DEPENDENCY_FILES"), *own, str(queries)]

    def program(self) -> Path:
        sources = self.sources()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(self.compile, range(len(sources)), sources))
        name = "pickleproof.exe" if self.toolchain.system == "windows" else "pickleproof"
        flags = [] if self.toolchain.system == "macos" else ["-s"]
        if self.toolchain.system == "macos" and self.toolchain.is_zig:
            (self.folder / "libiconv.tbd").write_text(ICONV_STUB)
            flags = ["-s", "-L."]
        flags += [*self.optimization(name), *from_variable("LDFLAGS")]
        libraries = [*self.for_system("LIBS"), *from_variable("LDLIBS")]
        # Short names, as a command on Windows may have only 32,767 characters.
        self.run(*flags, "-o", name, *objects, *libraries, cwd=self.folder)
        return self.folder / name

    def notices(self) -> Path:
        """The licences of the code that is linked in."""
        files = [f"{DEPS}/{name}/LICENSE" for name in self.libraries]
        with (self.folder / NOTICES).open("wb") as notices:
            for file in [*files, *self.fetched("FURTHER_LICENCES")]:
                heading = f"==== {file.partition('/')[2]}\n\n"
                notices.write(heading.encode() + (ROOT / file).read_bytes() + b"\n")
        return self.folder / NOTICES
