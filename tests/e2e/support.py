"""What end-to-end tests share: the program under test, and throwaway projects to run it on.

class Modules(ProjectTest):
    def test_a_stored_module_is_reported(self):
        project = self.project({"net.py": SOURCE})
        self.assertEqual(places(project.findings()), ["net.py:6 stored-module"])
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("PICKLEPROOF") or ROOT / "build" / "pickleproof").resolve()
# Under wine, BINARY is a script that starts the .exe beside it.
IS_WINDOWS = BINARY.with_suffix(".exe").exists()
IS_SANITIZED = BINARY.exists() and bool(re.search(rb"__[at]san_init", BINARY.read_bytes()))
SNAPSHOTS = ROOT / "tests" / "e2e" / "snapshots"

# A guard against hangs, far above what any test needs.
TIMEOUT_SECONDS = 120
# These would let the developer's shell change a report.
AMBIENT_VARIABLES = ("VIRTUAL_ENV", "CONDA_PREFIX", "NO_COLOR", "FORCE_COLOR", "CLICOLOR_FORCE")
AMBIENT_PREFIXES = ("GITHUB_", "CI_PROJECT_", "GIT_")
SANITIZER_SIGNS = ("Sanitizer", ": runtime error: ")

Files = Mapping[str, "str | bytes"]
Finding = dict[str, Any]


@dataclass(frozen=True)
class Result:
    """A finished run. In `stdout` and `stderr`, invalid UTF-8 stays as lone surrogates."""

    status: int
    stdout: str
    stderr: str

    def json(self) -> Any:
        """Standard output as JSON, which must be valid UTF-8."""
        try:
            return json.loads(self.stdout.encode())
        except ValueError as error:
            raise AssertionError(f"not JSON ({error}): {self}") from error


posix_only = unittest.skipIf(IS_WINDOWS, "only on POSIX: Windows or wine lacks what it needs")


def spelt(path: Path) -> str:
    """An absolute path as the program writes it."""
    return f"Z:{path}" if IS_WINDOWS else str(path)


def uri_of(path: Path) -> str:
    return f"file:///Z:{quote(str(path))}" if IS_WINDOWS else path.as_uri()


def test_program(name: str) -> list[str]:
    """The command that starts what tests/NAME.c was built into."""
    path = BINARY.parent / "tests" / name
    return ["wine", f"{path}.exe"] if IS_WINDOWS else [str(path)]


def environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """This process's environment, less whatever could sway the program, plus `extra`."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in AMBIENT_VARIABLES and not name.startswith(AMBIENT_PREFIXES)
    }
    return {**kept, **(extra or {})}


def run(
    *arguments: str | Path,
    cwd: Path = ROOT,
    stdin: str | bytes = b"",
    env: Mapping[str, str] | None = None,
    **options: Any,
) -> Result:
    """Run the program. A crash or a sanitizer's report fails the test, whatever it expects."""
    options.setdefault("timeout", TIMEOUT_SECONDS)
    done = subprocess.run(
        [BINARY, *arguments],
        cwd=cwd,
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        env=environment(env),
        capture_output=True,
        check=False,
        **options,
    )
    stdout, stderr = (data.decode(errors="surrogateescape") for data in (done.stdout, done.stderr))
    if done.returncode not in (0, 1, 2) or any(sign in stderr for sign in SANITIZER_SIGNS):
        raise AssertionError(f"{arguments} crashed with status {done.returncode}:\n{stderr}")
    return Result(done.returncode, stdout, stderr)


def places(findings: list[Finding]) -> list[str]:
    """Each finding as "path:line rule", for short assertions."""
    return [f"{finding['path']}:{finding['line']} {finding['rule']}" for finding in findings]


class Project:
    """A folder of files. `cwd`, where a method takes it, is relative to the folder."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def write(self, files: Files) -> None:
        """Text that opens with a newline loses it and is dedented; the rest is written as it is."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                path.write_bytes(content)
            else:
                text = textwrap.dedent(content[1:]) if content.startswith("\n") else content
                path.write_bytes(text.encode())

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments: str | Path, cwd: str = ".", **options: Any) -> Result:
        return run(*arguments, cwd=self.root / cwd, **options)

    def check(self, *arguments: str | Path, **options: Any) -> Result:
        return self.run("check", *arguments, **options)

    def report(self, *arguments: str | Path, **options: Any) -> dict[str, Any]:
        """The whole JSON report of `pickleproof check`."""
        return dict(self.check("--output-format", "json", *arguments, **options).json())

    def findings(self, *arguments: str | Path, **options: Any) -> list[Finding]:
        return list(self.report(*arguments, **options)["findings"])


class ProjectTest(unittest.TestCase):
    maxDiff = None

    def project(self, files: Files | None = None) -> Project:
        """A new project outside the checkout, removed when the test ends."""
        scratch = tempfile.TemporaryDirectory(prefix="pickleproof-")
        self.addCleanup(scratch.cleanup)
        project = Project(Path(scratch.name).resolve())
        project.write(files or {})
        return project

    def assert_snapshot(self, name: str, actual: str) -> None:
        """Compare with tests/e2e/snapshots/NAME, which UPDATE_SNAPSHOTS=1 rewrites first."""
        path = SNAPSHOTS / name
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(actual.encode())
        self.assertEqual(path.read_bytes().decode(), actual)
