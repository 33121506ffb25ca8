"""Put the pinned source of a C library into FOLDER/NAME, unless it is there already.

What is pinned is the code itself: a checksum over the names and bytes of the files that are
compiled. So a library may come from whichever source this machine reaches, and the build is the
same. Registries are reached only through the user's own pip, npm and apt, with their settings.
"""

from __future__ import annotations

import argparse
import hashlib
import http.client
import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

CONNECT_SECONDS = 20
CLIENT_SECONDS = 180
LICENCE = "LICENSE"
APT_COMPONENTS = {"debian": "main", "ubuntu": "universe"}

# Python 3.8 can run this file, but cannot evaluate these.
if TYPE_CHECKING:
    Files = dict[str, bytes]
    # A label, and a function that returns the archive.
    Source = tuple[str, Callable[[], bytes]]


class UnavailableError(Exception):
    """One source did not deliver. The message says why."""


def run_client(*command: str, cwd: str | None = None) -> bytes:
    # Inside pip's isolated build, PYTHONPATH hides every installed package, pip included.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # On Windows, npm is a script that only this search finds.
    program = shutil.which(command[0])
    if not program:
        raise UnavailableError(f"{command[0]} is not installed")
    try:
        done = subprocess.run(
            [program, *command[1:]],
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=CLIENT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise UnavailableError(f"no answer in {CLIENT_SECONDS} seconds") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines()
        errors = [line for line in said if "error" in line.lower()] or said
        raise UnavailableError(errors[0] if errors else f"exit status {done.returncode}")
    return done.stdout


def from_pip(name: str, version: str, sha256: str) -> bytes:
    """pip runs a source package's setup.py, so it is given a checksum to test before that."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "pin.txt").write_text(f"{name}=={version} --hash=sha256:{sha256}\n")
        download = ("download", "--no-deps", "--no-binary", name, "--retries", "1", "-r", "pin.txt")
        run_client(sys.executable, "-m", "pip", *download, cwd=scratch)
        return next(Path(scratch).glob("*.tar.gz")).read_bytes()


def from_npm(package: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        run_client("npm", "pack", "--ignore-scripts", "--fetch-retries=0", package, cwd=scratch)
        return next(Path(scratch).glob("*.tgz")).read_bytes()


def from_url(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=CONNECT_SECONDS) as response:
            return bytes(response.read())
    except (OSError, http.client.HTTPException) as error:
        # On macOS, Python often has no root certificates until the user installs them.
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return run_client("curl", "--fail", "--silent", "--show-error", "--location", url)
        raise UnavailableError(str(error)) from None


def from_apt_mirror(path: str) -> bytes:
    """The mirrors of Debian and Ubuntu hold the makers' archives unchanged."""
    listed = run_client("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)")
    failure = UnavailableError("apt has no mirror of Debian or Ubuntu")
    for mirror in sorted(set(listed.decode().split())):
        system = re.search(r"/(debian|ubuntu)(-ports)?/$", mirror)
        try:
            if system:
                return from_url(f"{mirror}pool/{APT_COMPONENTS[system[1]]}/{path}")
        except UnavailableError as error:
            failure = error
    raise failure


def pip(name: str, version: str, sha256: str) -> Source:
    return f"pip ({name} {version})", partial(from_pip, name, version, sha256)


def npm(package: str) -> Source:
    return f"npm ({package})", partial(from_npm, package)


def github(repository: str, tag: str) -> Source:
    url = f"https://github.com/{repository}/archive/refs/tags/{tag}.tar.gz"
    return url, partial(from_url, url)


def apt_mirror(path: str) -> Source:
    return f"apt's mirror ({path})", partial(from_apt_mirror, path)


@dataclass(frozen=True)
class Dependency:
    name: str
    # A pattern for the files that are kept.
    files: str
    checksum: str
    sources: tuple[Source, ...]
    # A pattern for the folder of an archive that holds them.
    folder: str = "[^/]+/"


GRAMMAR_FILES = r"src/(tree_sitter/)?\w+\.[ch]"

DEPENDENCIES = (
    Dependency(
        "tree-sitter",
        r"(include|src)/((tree_sitter|portable|unicode)/)?(\w+\.[ch]|LICENSE)",
        "d5b74228a2282283cc19948e3fa4e1123113c07cc666b5f11ec30abbfcbafa86",
        # The bindings for Python 0.25.2 and for Node 0.25.1 hold the same runtime. pip comes last,
        # as it sets up a build of what it downloads.
        (
            npm("tree-sitter@0.25.1"),
            github("tree-sitter/tree-sitter", "v0.25.10"),
            pip(
                "tree-sitter",
                "0.25.2",
                "fe43c158555da46723b28b52e058ad444195afd1db3ca7720c59a254544e9c20",
            ),
        ),
        folder=".*/lib/",
    ),
    # pip's source packages of both grammars are incomplete: one lacks its scanner, one its headers.
    Dependency(
        "tree-sitter-python",
        GRAMMAR_FILES,
        "c258ff45576e4a7e82732f7386b89b88ae083863ce139724a2fe7637012e17db",
        (npm("tree-sitter-python@0.25.0"), github("tree-sitter/tree-sitter-python", "v0.25.0")),
    ),
    Dependency(
        "tree-sitter-toml",
        GRAMMAR_FILES,
        "1f97832137d9138c767860875986ca2d06be66ac711de0454b738825e53f3052",
        (
            npm("@tree-sitter-grammars/tree-sitter-toml@0.7.0"),
            github("tree-sitter-grammars/tree-sitter-toml", "v0.7.0"),
        ),
    ),
    Dependency(
        "cjson",
        r"cJSON\.[ch]",
        "61479210991381e12b9f08705a76ac0ff86ac3fb1efa0207f7da0bfb49f86ba4",
        (
            github("DaveGamble/cJSON", "v1.7.19"),
            apt_mirror("c/cjson/cjson_1.7.19.orig.tar.gz"),
        ),
    ),
    Dependency(
        "libyaml",
        r"include/yaml\.h|src/(api|parser|reader|scanner|yaml_private)\.[ch]",
        "0f742a2c0e5430c45828b079258f58415341c19d52aa17f4f5f3ae613b32844b",
        (github("yaml/libyaml", "0.2.5"), apt_mirror("liby/libyaml/libyaml_0.2.5.orig.tar.gz")),
    ),
    # zlib's reader of zip files, with the half of zlib that it needs.
    Dependency(
        "minizip",
        r"(adler32|crc32|gzguts|inf(fast|fixed|late|trees)|z(conf|lib|util))\.[ch]"
        r"|contrib/minizip/(ioapi|unzip)\.[ch]",
        "dd6ee7495de40578a3fdd8eabe0d87828f137992ae2224fb19c41b40055b180a",
        (
            github("madler/zlib", "v1.3.1"),
            apt_mirror("z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz"),
        ),
    ),
    # Regular expressions for Windows, whose C library has none.
    Dependency(
        "tre",
        r"lib/(reg(comp|error|exec)|xmalloc"
        r"|tre-(ast|compile|internal|match-(backtrack|parallel|utils)|mem|parse|stack))\.[ch]"
        r"|local_includes/tre\.h",
        "3ced5bc08d5a00e39999c5e247f7d39ba0d6172aa56372183bf83e293f1371fa",
        (github("laurikari/tre", "v0.9.0"), apt_mirror("t/tre/tre_0.9.0.orig.tar.gz")),
    ),
    Dependency(
        "utf8proc",
        r"utf8proc(_data)?\.[ch]",
        "7664ca73318f6d7fd9272b42fd9835ac392858d10e971c49ec890bd5ddf248da",
        (
            github("JuliaStrings/utf8proc", "v2.9.0"),
            apt_mirror("u/utf8proc/utf8proc_2.9.0.orig.tar.gz"),
        ),
    ),
)


def checksum(files: Files) -> str:
    """The top licence file is left out, as each package of the runtime dates it differently."""
    lines = (
        f"{hashlib.sha256(content).hexdigest()}  {name}\n"
        for name, content in sorted(files.items())
        if name != LICENCE
    )
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def kept_name(dependency: Dependency, member: str) -> str | None:
    """What a member of an archive is called here, if it is wanted."""
    if member.partition("/")[2] in (LICENCE, f"{LICENCE}.md", "License"):
        return LICENCE
    match = re.fullmatch(f"{dependency.folder}({dependency.files})", member)
    return match[1] if match else None


def is_pinned(dependency: Dependency, files: Files) -> bool:
    return LICENCE in files and checksum(files) == dependency.checksum


def read_folder(dependency: Dependency, folder: Path) -> Files:
    paths = [path.relative_to(folder).as_posix() for path in folder.rglob("*")]
    kept = re.compile(f"{dependency.files}|{LICENCE}")
    return {path: (folder / path).read_bytes() for path in paths if kept.fullmatch(path)}


def read_archive(dependency: Dependency, data: bytes) -> Files:
    """Nothing is extracted: the wanted members are read, and written only once they are checked."""
    files = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            for member in archive:
                name = kept_name(dependency, member.name)
                if name and member.isfile() and (content := archive.extractfile(member)):
                    files[name] = content.read()
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        raise UnavailableError("not a whole tar archive") from None
    if not is_pinned(dependency, files):
        raise UnavailableError(f"its code has the checksum {checksum(files)}, not the pinned one")
    return files


def all_sources(dependency: Dependency, root: Path) -> Iterator[Source]:
    """An archive brought by hand comes first, since whoever brought it has no network."""
    by_hand = root / f"{dependency.name}.tar.gz"
    if by_hand.exists():
        yield str(by_hand), by_hand.read_bytes
    yield from dependency.sources


def write_folder(dependency: Dependency, folder: Path, files: Files) -> None:
    for stale in read_folder(dependency, folder).keys() - files.keys():
        (folder / stale).unlink()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def provide(root: Path, dependency: Dependency) -> None:
    folder = root / dependency.name
    if is_pinned(dependency, read_folder(dependency, folder)):
        return
    failures = ""
    for label, download in all_sources(dependency, root):
        try:
            write_folder(dependency, folder, read_archive(dependency, download()))
        except UnavailableError as error:
            failures += f"  {label}: {error}\n"
            continue
        print(f"  fetch   {dependency.name}, from {label}")
        return
    raise UnavailableError(
        f"could not get {dependency.name}\n{failures}"
        f"Save one of these archives as {folder}.tar.gz and build again,\n"
        f"or use an installed copy with `make SYSTEM={dependency.name}`."
    )


def main() -> None:
    known = {dependency.name: dependency for dependency in DEPENDENCIES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("name", choices=known)
    arguments = parser.parse_args()
    try:
        provide(arguments.folder, known[arguments.name])
    except (UnavailableError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
