"""Reads and writes the cases in tests/fixes, whose README.md describes the format."""

from __future__ import annotations

import difflib
from dataclasses import dataclass, field
from pathlib import Path

from support import ROOT

FOLDER = ROOT / "tests" / "fixes"
MAIN = "main.py"


@dataclass
class Case:
    verdict: str
    title: str
    before: dict[str, str] = field(default_factory=dict)
    after: dict[str, str] = field(default_factory=dict)

    def text(self) -> str:
        lines = [f"=== {self.verdict}: {self.title}"]
        for name, before in self.before.items():
            if name != MAIN:
                lines.append(f"@@@ {name}")
            changes = difflib.ndiff(before.splitlines(), self.after[name].splitlines())
            lines += [line.rstrip() for line in changes if not line.startswith("?")]
        return "\n".join(lines) + "\n"


def read_cases(path: Path) -> list[Case]:
    cases: list[Case] = []
    name = MAIN
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("=== "):
            verdict, title = line[4:].split(": ", 1)
            cases.append(Case(verdict, title))
            name = MAIN
        elif line.startswith("@@@ "):
            name = line[4:]
        else:
            for files, other_sign in ((cases[-1].before, "+"), (cases[-1].after, "-")):
                if not line.startswith(other_sign):
                    files[name] = files.get(name, "") + line[2:] + "\n"
    return cases


def case_files() -> list[Path]:
    return sorted(FOLDER.glob("*.txt"))
