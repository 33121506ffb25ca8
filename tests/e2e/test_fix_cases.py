"""Each case of tests/fixes gets the fix that it shows, and the verdict that it states."""

import ast
import os

from fix_cases import Case, case_files, read_cases
from support import ProjectTest


class Cases(ProjectTest):
    def outcome(self, case):
        project = self.project(case.before)

        def fixed(*flags):
            result = project.check("--fix", *flags)
            self.assertNotIn("not fixed", result.stderr)
            return result, {name: project.read(name) for name in case.before}

        result, safely = fixed()
        self.assertRegex(result.stdout, r"(?m)^F(ound|ixed) ", "the case has no finding")
        after = fixed("--unsafe-fixes")[1] if "--unsafe-fixes" in result.stdout else safely
        for text in after.values():
            ast.parse(text)
        verdict = "none" if after == case.before else "safe" if after == safely else "unsafe"
        if verdict == "unsafe" and case.verdict == "differs":
            verdict = "differs"
        return Case(verdict, case.title, case.before, after)

    def test_every_case(self):
        for path in case_files():
            cases = read_cases(path)
            for index, case in enumerate(cases):
                with self.subTest(case.title):
                    seen = self.outcome(case)
                    if os.environ.get("UPDATE_SNAPSHOTS"):
                        cases[index] = Case(case.verdict, case.title, case.before, seen.after)
                    self.assertEqual(seen.text(), cases[index].text())
            if os.environ.get("UPDATE_SNAPSHOTS"):
                path.write_text("".join(case.text() for case in cases), encoding="utf-8")
