"""One verdict for each case, whatever the project's size, names and order, or the way it is run.

PROPERTY_SEED=N tries other rewritings than the usual ones.
"""

import ast
import os
import random
import unittest

import reshaping
from support import IS_SANITIZED, ROOT, ProjectTest

SEED = os.environ.get("PROPERTY_SEED", "1")
CASES = ROOT / "tests" / "cases"
FAMILIES = sorted(path.name for path in CASES.iterdir() if path.is_dir())
FILLER = "".join(f"def filler_{n}(a, b):\n    return a + b * {n}\n\n" for n in range(180))
DRIVERS = ("build", "sample", "main")
RESHAPINGS = (
    reshaping.rename_everything,
    reshaping.rename_parameters,
    reshaping.add_docstrings,
    reshaping.reorder_methods,
    reshaping.swap_arms,
)


def files_of(case):
    if case.is_file():
        return {"main.py": case.read_text("utf-8")}
    paths = sorted(path for path in case.rglob("*") if path.is_file())
    return {path.relative_to(case).as_posix(): path.read_text("utf-8") for path in paths}


def modules_of(files):
    return [name for name in files if name.endswith(".py")]


def rewritten(files, change):
    trees = {name: ast.parse(files[name]) for name in modules_of(files)}
    change(trees)
    return files | {name: ast.unparse(ast.fix_missing_locations(trees[name])) for name in trees}


def drop_drivers(trees):
    """Leaves the definitions of a case, as a library would have them."""
    main = trees["main.py"]
    main.body = [each for each in main.body if getattr(each, "name", "") not in DRIVERS]


def bystanders(files):
    """400 KB of idle code in fifty files, each of which imports every module of the case."""
    names = [name[:-3].replace("/", ".").removesuffix(".__init__") for name in modules_of(files)]
    imports = "".join(f"import {name}\n" for name in names)
    return {f"bystander{number}.py": imports + FILLER for number in range(50)}


def verdict(findings):
    return sorted((each["path"], each["rule"], each["level"], each["breaks"]) for each in findings)


def fingerprints(findings):
    return {each["fingerprint"] for each in findings}


def without_fixes(findings):
    """Only a named file is ever changed."""
    return [{**each, "fix": None} for each in findings]


def passes_through(finding, path):
    return any(place["path"] == path for place in [finding, *finding["trace"]])


class Family:
    maxDiff = None

    def findings(self, files, *arguments):
        return self.project(files).report(*arguments)["findings"]

    def check_ways_of_running(self, files):
        project = self.project(files)
        reference = project.report("--eager")["findings"]
        self.assertEqual(project.report()["findings"], reference)
        for path in modules_of(files) if len(files) > 1 else []:
            named = project.report(path)["findings"]
            # It may be shown by another route, which runs through this file.
            self.assertLessEqual(fingerprints(named), fingerprints(reference), path)
            shown = without_fixes(named)
            for finding in without_fixes(reference):
                if passes_through(finding, path):
                    self.assertIn(finding, shown, path)
        return reference

    @unittest.skipIf(IS_SANITIZED, "only without sanitizers, under which the cases run once")
    def test_every_case(self):
        found = 0
        for case in sorted((CASES / self.family).iterdir()):
            files = files_of(case)
            with self.subTest(case.name):
                reference = self.check_ways_of_running(files)
                found += len(reference)
                self.assertEqual(self.findings(files | bystanders(files)), reference)
                self.check_ways_of_running(rewritten(files, drop_drivers))
                self.check_reshaped(case.name, files, reference)
        self.assertGreater(found, 0)

    def reshaped_verdict(self, name, files, steps):
        chance = random.Random(f"{SEED} {name}")
        return verdict(self.findings(rewritten(files, lambda t: [s(t, chance) for s in steps])))

    def check_reshaped(self, name, files, reference):
        """All rewritings at once. If that shows a change, they are tried one by one, to name it."""
        together = self.reshaped_verdict(name, files, RESHAPINGS)
        for step in RESHAPINGS if together != verdict(reference) else ():
            alone = self.reshaped_verdict(name, files, [step])
            self.assertEqual(alone, verdict(reference), step.__name__)
        self.assertEqual(together, verdict(reference))


for each in FAMILIES:
    globals()[each.title()] = type(each.title(), (Family, ProjectTest), {"family": each})
