"""Fingerprints and baselines: what makes a finding the same one as before."""

import json
import shutil
from pathlib import Path

from samples import FACTORY, RulesTest, model
from support import IS_WINDOWS, Project, places

VERSION_1 = Path(__file__).parent / "fixtures" / "baseline-version-1"


class Fingerprints(RulesTest):
    def fingerprints(self, project, *arguments, **options):
        return [finding["fingerprint"] for finding in project.findings(*arguments, **options)]

    def test_moved_lines_and_comments_change_none(self):
        project = self.with_rules({"a.py": "risky()\nrisky()\ndef f():\n  risky()\n"})
        before = self.fingerprints(project)
        self.assertEqual(len(set(before)), 3)
        moved = "def f():\n\trisky(\n)\n\nrisky()  # pickleproof: ignore\nrisky( )\n"
        project.write({"a.py": moved})
        self.assertEqual(self.fingerprints(project), [before[2], before[1]])

    def test_the_working_directory_changes_none(self):
        for marker in (".git/HEAD", "pyproject.toml", "no-marker"):
            with self.subTest(marker):
                project = self.project({marker: "", "a/b/net.py": model("self.a = os")})
                (top,) = self.fingerprints(project)
                self.assertEqual(self.fingerprints(project, cwd="a/b"), [top])
                self.assertEqual(self.fingerprints(project, project.root / "a", cwd=".."), [top])

    def test_like_files_differ(self):
        project = self.project({f"{name}/net.py": model("self.a = os") for name in "ab"})
        self.assertEqual(len(set(self.fingerprints(project))), 2)


class Baselines(RulesTest):
    def record(self, project, *arguments, **options):
        result = project.check("--write-baseline", project.root / "old.json", *arguments, **options)
        self.assertEqual((result.status, result.stdout), (0, ""), result.stderr)
        return json.loads(project.read("old.json"))["entries"]

    def news(self, project, *arguments, **options):
        baseline = project.root / "old.json"
        return places(project.findings("--baseline", baseline, *arguments, **options))

    def test_only_a_new_fault_of_the_class_fails(self):
        project = self.project({"net.py": model("self.a = os")})
        self.record(project)
        self.assertEqual(project.check("--baseline", "old.json").status, 0)
        project.write({"net.py": model("self.b = sys", "self.a = (", "os)")})
        self.assertEqual(self.news(project), ["net.py:5 stored-module"])
        self.assertEqual(project.check("--baseline", "old.json").status, 1)

    def test_of_two_alike_the_added_one_is_reported(self):
        project = self.with_rules({"a.py": "risky('old', 0XA)\n"})
        self.record(project)
        project.write({"a.py": 'risky("new")\nrisky(\n    "old",\n    0xa,\n)\n'})
        self.assertEqual(self.news(project), ["a.py:1 risky"])

    def test_edited_code_is_the_same_finding(self):
        project = self.with_rules({"a.py": "risky(1)\n"})
        self.record(project)
        project.write({"a.py": "risky(2)\n"})
        self.assertEqual(self.news(project), [])

    def test_a_finding_that_grew_worse_is_new(self):
        project = self.with_rules({"a.py": "risky()\n"})
        self.record(project, "--operations", "move")
        self.assertEqual(self.news(project, "--operations", "move"), [])
        self.assertEqual(self.news(project), ["a.py:1 risky"])

    def test_a_new_finding_adds_one_line_and_moving_adds_none(self):
        project = self.with_rules({"b.py": "def f(): risky()\ndef g(): odd()\n"})
        self.record(project)
        before = project.read("old.json").splitlines()
        project.write({"a.py": "risky()\n", "b.py": "\n\ndef g(): odd()\ndef f(): risky()\n"})
        self.record(project)
        after = project.read("old.json").splitlines()
        self.assertEqual([line for line in after if "a.py" not in line], before)
        self.assertEqual(len(after), len(before) + 1)

    def test_a_run_on_some_files_or_rules_keeps_the_others(self):
        project = self.with_rules(dict.fromkeys(("a.py", "b.py", "c.py"), "risky()\nodd()\n"))
        self.record(project)
        project.write({"a.py": "", "b.py": ""})
        (project.root / "c.py").unlink()

        def left(*arguments):
            return [f"{e['path']} {e['rule']}" for e in self.record(project, *arguments)]

        self.assertEqual(left("a.py"), ["b.py odd", "b.py risky", "c.py odd", "c.py risky"])
        self.assertEqual(left("--select", "odd"), ["b.py risky"])
        project.write({"b.py": "def f(:\n"})
        self.assertEqual(left(), ["b.py risky"])

    def test_a_finding_that_spans_files_is_recorded_once(self):
        project = self.project(FACTORY)
        for path in (".", "net.py", "make.py"):
            self.assertEqual([entry["path"] for entry in self.record(project, path)], ["make.py"])

    def test_it_holds_from_a_subfolder_and_in_a_copy(self):
        for marker in (".git/HEAD", "no-marker"):
            project = self.project({marker: "", "sub/net.py": model("self.a = os")})
            self.assertEqual(self.record(project, cwd="sub")[0]["path"], "sub/net.py")
            copy = Project(shutil.copytree(project.root, self.project().root / "copy"))
            self.assertEqual(self.news(copy), [])

    def test_odd_paths_survive(self):
        project = self.with_rules({"a%41 é.py" if IS_WINDOWS else 'a%41"\\\n é.py': "risky()\n"})
        self.assertEqual(len(self.record(project)), 1)
        self.assertEqual(self.news(project), [])

    def test_the_settings_may_name_it_before_it_exists(self):
        settings = 'queries = ["rules"]\nbaseline = "old.json"\n'
        project = self.with_rules({"pickleproof.toml": settings, "a.py": "risky()\nodd()\n"})
        self.assert_refused(project.check(), "old.json", "--write-baseline")
        for _ in range(2):
            self.assertEqual(len(self.record(project, "--min-level", "warning")), 2)
        self.assertEqual(project.findings(), [])
        self.assertEqual(len(project.findings("--no-baseline")), 2)
        project.write({"a.py": "risky()\n"})
        summary = project.check().stdout
        self.assertIn("Not shown: 1 in the baseline.\n1 finding of the baseline is gone", summary)

    def test_a_file_that_is_no_baseline_is_refused_and_kept(self):
        for text, hint in {
            '{"version": 1,\n<<<<<<< HEAD\n': "line 2",
            '{"version": 1, "entries": []} x': "line 1",
            '{"version": 2}': "version 2",
            '{"version": 1, "findings": []}': "not a baseline",
            '{"version": 1, "entries": [{"path": 3}]}': "entry 1",
        }.items():
            project = self.project({"old.json": text})
            for flag in ("--baseline", "--write-baseline"):
                with self.subTest((text, flag)):
                    self.assert_refused(project.check(flag, "old.json"), "old.json", hint)
                    self.assertEqual(project.read("old.json"), text)

    def test_what_the_first_release_stored_still_holds(self):
        """Never regenerate this fixture: users have files like it."""
        project = Project(shutil.copytree(VERSION_1, self.project().root / "project"))
        stored = project.read("fingerprints.txt").split()
        self.assertEqual([finding["fingerprint"] for finding in project.findings()], stored)
        self.assertEqual(self.news(project), [])
        self.assertNotIn("gone", project.check("--baseline", "old.json").stdout)
