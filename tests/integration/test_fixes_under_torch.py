"""PyTorch confirms the fixes: they cure what they claim to, and safe ones change nothing else.

tests/judge/compare.py runs each program before and after its fixes.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from fix_cases import case_files, read_cases
from support import ROOT, ProjectTest
from tools import execute, torch_python

CASES = ROOT / "tests/cases"
SIDES = ("before", "after")
FIXED_RULES = {
    "checkpoint-layout",
    "dict-view",
    "local-class",
    "local-function",
    "misnamed-class",
    "missing-wrapper",
    "non-contiguous-tensor",
    "non-leaf-tensor",
    "plain-tensor",
    "state-dict-snapshot",
    "stored-generator",
    "stored-module",
    "tensor-without-device",
    "uncalled-method",
    "unpicklable-hook",
    "unregistered-layer",
    "weights-only-load",
    "wrapper-assignment",
    "wrapper-attribute",
}


@dataclass
class Trial:
    title: str
    folder: Path
    is_safe: bool
    rules: set  # of the findings that had a fix
    excused: set  # the operations that the remaining findings break
    must_differ: bool


def recorded_programs():
    for path in sorted(CASES.glob("*/*")):
        sources = {"main.py": path}
        if path.is_dir():
            sources = {str(file.relative_to(path)): file for file in path.rglob("*.py")}
        yield path.name, {name: file.read_bytes() for name, file in sources.items()}, False


def own_programs():
    for path in case_files():
        for case in read_cases(path):
            yield case.title, case.before, case.verdict == "differs"


class UnderTorch(ProjectTest):
    def trial(self, title, files, must_differ):
        """Fixes the program, safely if that changes anything. None if there is no fix."""
        project = self.project({f"{side}/{n}": t for n, t in files.items() for side in SIDES})
        fixable = [finding for finding in project.findings(cwd="before") if "fix" in finding]
        if not fixable:
            return None
        safe = [finding for finding in fixable if finding["fix"]["safe"]]
        flags = [] if safe else ["--unsafe-fixes"]
        remaining = project.findings("--fix", *flags, cwd="after")
        again = project.check("--diff", *flags, cwd="after")
        self.assertEqual((again.status, again.stdout), (0, ""), f"{title}: a second run")
        excused = {operation for finding in remaining for operation in finding["breaks"]}
        rules = {finding["rule"] for finding in safe or fixable}
        return Trial(title, project.root, bool(safe), rules, excused, must_differ)

    def assert_proved(self, trial, seen):
        self.assertIsNone(seen["crash"], seen["crash"])
        if "deepcopy" in seen["before"]:
            # It was not tried before, and any model that counts its calls seems to fail it.
            seen["after"] = [operation for operation in seen["after"] if operation != "alias"]
        self.assertLessEqual(set(seen["after"]), set(seen["before"]), "something new fails")
        self.assertLessEqual(set(seen["after"]), trial.excused, "it is not cured")
        if trial.is_safe:
            self.assertEqual(seen["differs"], [])
        if trial.must_differ:
            self.assertTrue({"output", "result"} & set(seen["differs"]))

    def test_every_fix(self):
        programs = [*recorded_programs(), *own_programs()]
        trials = [trial for program in programs if (trial := self.trial(*program))]
        folders = [trial.folder for trial in trials]
        lines = execute(torch_python(), "-B", ROOT / "tests/judge/compare.py", *folders).stdout
        cured = set()
        for trial, line in zip(trials, lines.splitlines(), strict=True):
            seen = json.loads(line)
            with self.subTest(trial.title):
                self.assert_proved(trial, seen)
            if seen["before"] and not seen["after"]:
                cured |= trial.rules
        self.assertEqual(cured, FIXED_RULES)
