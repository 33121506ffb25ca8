"""Microsoft's SARIF validator, with the rules of GitHub code scanning, accepts our reports."""

import json
import shutil

from samples import FACTORY, RulesTest, model, notebook
from support import ROOT
from tools import execute, program


class Validator(RulesTest):
    def errors(self, project, *names):
        """The validator exits with 0 whatever it finds, so its own report is read."""
        flags = ("--rule-kind", "Sarif", "Ghas", "-o", "verdict.json", "--log", "ForceOverwrite")
        execute(program("sarif-multitool"), "validate", *names, *flags, cwd=project.root)
        (run,) = json.loads((project.root / "verdict.json").read_text("utf-8-sig"))["runs"]
        self.assertTrue(run["invocations"][0]["executionSuccessful"])
        return [result for result in run["results"] if result.get("level") == "error"]

    def test_reports_are_valid(self):
        project = self.with_rules(
            {
                **FACTORY,
                "a b/50% #é[1]?.py": model("self.parts = {'{0}[1](2)': os}", "odd()"),
                "cells.ipynb": notebook("import os", "risky(\n)", "def f(:"),
                "comment.py": "x = 1  # pickleproof: ignore[{}]\n",
                "old.py": "def f(:\n",
                "binary.py": b"\0",
                "clean/empty.py": "",
            }
        )
        shutil.copytree(ROOT / "examples" / "faulty", project.root / "example")
        shutil.copytree(ROOT / "tests" / "cases", project.root / "cases")
        for path, name, status in ((".", "all.sarif", 1), ("clean", "clean.sarif", 0)):
            result = project.check(path, "--output-format", "sarif", "-o", name)
            self.assertEqual(result.status, status)
        self.assertEqual(self.errors(project, "all.sarif", "clean.sarif"), [])

    def test_the_validator_can_fail(self):
        project = self.with_rules({"a.py": "risky()\n"})
        log = project.check("--output-format", "sarif").json()
        del log["runs"][0]["results"][0]["locations"]
        project.write({"bad.sarif": json.dumps(log)})
        self.assertNotEqual(self.errors(project, "bad.sarif"), [])
