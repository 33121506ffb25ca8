"""Commands, flags, exit statuses, and what happens when the report cannot be written."""

import os
import pty
import re
import resource
import subprocess
import unittest

from samples import FACTORY, RulesTest, model
from support import BINARY, ROOT, environment, places, posix_only, run, spelt

EACH_LEVEL = {"a.py": "odd()\nrisky()\nfatal()\n"}


class Commands(RulesTest):
    def test_version(self):
        self.assertRegex(run("--version").stdout, r"\Apickleproof \d+\.\d+\.\d+\n\Z")

    def test_help_has_examples_and_fits_the_width(self):
        for arguments in (["--help"], ["check", "-h"], ["help", "explain"]):
            result = run(*arguments)
            self.assertEqual(result.status, 0)
            self.assertIn("\nExamples:\n", result.stdout)
            self.assertLessEqual(max(map(len, result.stdout.splitlines())), 100)

    def test_every_flag_is_documented(self):
        manual = (ROOT / "docs" / "command-line.md").read_text()
        flags = re.findall(r"^  (?:-\w, )?(--[a-z-]+)", run("check", "--help").stdout, re.M)
        self.assertIn("--output-format", flags)
        self.assertEqual([flag for flag in flags if f"`{flag}" not in manual], [])

    def test_a_slip_gets_one_line_with_the_nearest_name(self):
        project = self.with_rules({"a.py": ""})
        for arguments, hint in {
            "": "--help",
            "chekc": "`check`",
            "a.py": "`pickleproof check a.py`",
            "--select risky": "follow a command",
            "check --output-fromat json": "`--output-format`",
            "check -output-format json": "`--output-format`",
            "check --output-format sraif": "`sarif`",
            "check --color alwys": "`always`",
            "check --select riksy": "`risky`",
            "check --operations deepcpy": "`deepcopy`",
            "check --fail-on": "needs a value",
            "check --baseline --quiet": "needs a value",
            "check --quiet=yes": "takes no value",
            "check --no-select": "`--select`",
            "check --threads 0": "number",
            "check -z": "`-z`",
            "check missing.py": "missing.py: no such file",
            "check --config missing.toml": "missing.toml",
            "check --stdin-filename b.py a.py": "`-`",
            "check --statistics --output-format sarif": "sarif",
            "explain riksy": "`risky`",
            "explain --threads 1": "`explain` has no option",
            "completions csh": "bash, zsh or fish",
        }.items():
            with self.subTest(arguments):
                self.assert_refused(project.run(*arguments.split()), hint)

    def test_an_empty_path_is_not_the_working_directory(self):
        self.assert_refused(self.with_rules(EACH_LEVEL).check(""), "empty")

    def test_a_complaint_stays_on_one_line(self):
        self.assert_refused(run("check", "a\n\x1b[2J"), r"a\n\x1b[2J")

    def test_ways_to_write_a_flag(self):
        project = self.with_rules({"-a.py": "risky()\n", "b.py": "risky()\n"})
        result = project.check("--output-format=concise", "-qoout.txt", "--", "-a.py")
        self.assertEqual((result.status, result.stdout), (1, ""))
        self.assertEqual(project.read("out.txt"), "-a.py:1:1: warning[risky] `risky` is called\n")

    def test_explain_lists_and_shows_every_kind_of_rule(self):
        project = self.with_rules({"rules/risky.md": "# risky\n\nIt is **risky**.\n"})
        listing = project.run("explain").stdout
        names = re.findall(r"^\S+", listing, re.M)
        self.assertEqual(names, sorted(names))
        self.assertLessEqual({"odd", "risky", "stored-module", "unused-suppression"}, set(names))
        self.assertEqual(project.run("explain", "risky").stdout, "risky\n=====\n\nIt is risky.\n")
        for name in ("odd", "stored-module", "unused-suppression"):
            page = project.run("explain", name).stdout
            self.assertTrue(page.startswith(name), page)
            self.assertNotIn("```", page)


class Choices(RulesTest):
    def test_exit_status(self):
        project = self.with_rules({"n.py": "odd()\n", "w.py": "risky()\n", "e.py": "fatal()\n"})
        for arguments, status in {
            "n.py": 0,
            "w.py": 1,
            "n.py --fail-on note": 1,
            "w.py --fail-on error": 0,
            "e.py --fail-on error": 1,
            "e.py --exit-zero": 0,
            "e.py --exit-zero --no-exit-zero": 1,
            "missing.py --exit-zero": 2,
        }.items():
            with self.subTest(arguments):
                self.assertEqual(project.check(*arguments.split()).status, status)

    def test_a_problem_is_told_but_does_not_fail(self):
        result = self.project({"old.py": "x = 1\ndef f(:\n"}).check("--output-format", "json")
        self.assertEqual(result.status, 0)
        self.assertRegex(result.stderr, r"\Aold\.py:2: problem: ")
        self.assertEqual(
            [(p["path"], p["line"]) for p in result.json()["problems"]], [("old.py", 2)]
        )

    def test_what_is_shown(self):
        project = self.with_rules(EACH_LEVEL)
        for arguments, rules in {
            "--select odd,fatal": ["odd", "fatal"],
            "--select odd --select risky": ["odd", "risky"],
            "--ignore odd": ["risky", "fatal"],
            "--min-level error": ["fatal"],
            "--per-file-ignores a.py:risky,b.py:odd": ["odd", "fatal"],
            "--isolated": [],
            "--eager": ["odd", "risky", "fatal"],
        }.items():
            with self.subTest(arguments):
                self.assertEqual([f["rule"] for f in project.findings(*arguments.split())], rules)

    def test_other_operations_drop_to_notes(self):
        project = self.with_rules(EACH_LEVEL)
        for operations, level in (("deepcopy,move", "note"), ("move,pickle", "warning")):
            levels = [f["level"] for f in project.findings("--operations", operations)]
            self.assertEqual(levels, ["note", level, "error"])

    def test_settings_are_found_above_the_named_path(self):
        project = self.project()
        inner = self.with_rules({"a.py": "risky()\n"})
        self.assertEqual(len(project.findings(inner.root / "a.py")), 1)

    def test_config_names_another_file(self):
        other = 'queries = ["../rules"]\nselect = ["odd"]\noutput-format = "json"\n'
        project = self.with_rules({**EACH_LEVEL, "ci/other.toml": other})
        report = project.check("--config", "ci/other.toml").json()
        self.assertEqual(places(report["findings"]), ["a.py:1 odd"])

    def test_standard_input_stands_for_a_file_of_the_project(self):
        project = self.project(FACTORY)
        text = "\n" + project.read("make.py")
        for name in ("make.py", "unsaved.py"):
            found = project.findings("-", "--stdin-filename", name, stdin=text)
            self.assertEqual(places(found), [f"{name}:6 stored-module"])
        self.assertEqual(
            places(project.findings("-", stdin=model("self.a = os"))), ["-:5 stored-module"]
        )

    def test_standard_input_obeys_force_exclude(self):
        project = self.with_rules({})
        flags = ("--stdin-filename", "made/a.py", "--exclude", "made")
        self.assertEqual(len(project.findings(*flags, stdin="risky()")), 1)
        self.assertEqual(project.findings(*flags, "--force-exclude", stdin="risky()"), [])

    def test_show_files(self):
        project = self.project({"b.py": "", "a/c.ipynb": "", "a/d.py": "", "e.txt": ""})
        result = project.check("--show-files", "--extend-exclude", "d.py")
        self.assertEqual((result.status, result.stdout), (0, "a/c.ipynb\nb.py\n"))

    def test_show_settings(self):
        project = self.project(
            {"pickleproof.toml": 'fail-on = "error"\n', "requirements.txt": "torch==2.2.1\n"}
        )
        shown = project.check("--show-settings", "--operations", "move,send").stdout
        lines = [" ".join(line.split()) for line in shown.splitlines()]
        for line in (
            f"Settings file: {spelt(project.root)}/pickleproof.toml",
            "PyTorch: 2.2 (from requirements.txt)",
            "fail-on error",
            "operations send,move",
            "respect-gitignore true",
            "baseline (not set)",
        ):
            self.assertIn(line, lines)

    def test_statistics(self):
        project = self.with_rules({"a.py": "odd()\nrisky()\nrisky()\n"})
        result = project.check("--statistics", "-q")
        rows = [line.split() for line in result.stdout.splitlines()[1:]]
        self.assertEqual(rows, [["2", "0", "2", "0", "risky"], ["1", "0", "0", "1", "odd"]])
        self.assertEqual(result.status, 1)
        first = project.check("--statistics", "--output-format", "json").json()[0]
        self.assertEqual(
            first, {"rule": "risky", "total": 2, "errors": 0, "warnings": 2, "notes": 0}
        )

    def test_quiet_says_nothing_of_a_clean_project(self):
        result = self.project({"a.py": ""}).check("-q")
        self.assertEqual((result.status, result.stdout, result.stderr), (0, "", ""))


class Output(RulesTest):
    def check_into(self, project, stream, env=None):
        return subprocess.run(
            [BINARY, "check"],
            cwd=project.root,
            stdout=stream,
            stderr=subprocess.PIPE,
            env=environment(env),
            text=True,
            check=False,
        )

    def test_colour_by_flag_and_environment(self):
        project = self.with_rules(EACH_LEVEL)
        for flags, env, coloured in (
            ((), {}, False),
            ((), {"FORCE_COLOR": "1"}, True),
            ((), {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
            (("--color", "always"), {"NO_COLOR": "1"}, True),
            (("--color", "never"), {"FORCE_COLOR": "1"}, False),
            (("--color", "always", "--output-format", "json"), {}, False),
        ):
            with self.subTest((flags, env)):
                self.assertEqual("\x1b[" in project.check(*flags, env=env).stdout, coloured)

    def test_colour_adds_nothing_but_colour(self):
        project = self.project(FACTORY)
        coloured = project.check("--color", "always").stdout
        self.assertEqual(re.sub(r"\x1b\[[\d;]+m", "", coloured), project.check().stdout)

    @posix_only
    def test_a_terminal_gets_colour_unless_it_is_dumb(self):
        project = self.project({"a.py": ""})
        for name, coloured in (("xterm", True), ("dumb", False)):
            controller, terminal = pty.openpty()
            self.addCleanup(os.close, controller)
            self.addCleanup(os.close, terminal)
            self.check_into(project, terminal, {"TERM": name})
            self.assertEqual(b"\x1b[" in os.read(controller, 4096), coloured)

    def test_a_closed_pipe_is_an_error(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        done = self.check_into(self.with_rules(EACH_LEVEL), writing)
        self.assertEqual(done.returncode, 2)
        self.assertEqual(done.stderr, "pickleproof: cannot write to standard output: broken pipe\n")

    @unittest.skipUnless(os.path.exists("/dev/full"), "there is no device that is always full")
    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = self.check_into(self.with_rules(EACH_LEVEL), full)
        self.assertEqual(done.returncode, 2)
        self.assertIn("no space left", done.stderr)

    @posix_only
    def test_a_failed_write_leaves_the_old_file(self):
        project = self.with_rules({"a.py": "risky()\n" * 20, "out/old": ""})
        for flag in ("-o", "--write-baseline"):
            result = project.check(
                flag,
                "out/old",
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
            )
            self.assert_refused(result, "out/old", "too large")
            self.assertEqual(os.listdir(project.root / "out"), ["old"])
            self.assertEqual(project.read("out/old"), "")

    def test_a_report_never_replaces_code(self):
        project = self.project({"a.py": "x = 1\n", "b.py": ""})
        self.assert_refused(project.check("-o", "a.py", "b.py"), "a.py", "would replace")
        self.assertEqual(project.read("a.py"), "x = 1\n")

    def test_a_missing_folder_is_an_error(self):
        self.assert_refused(self.with_rules(EACH_LEVEL).check("-o", "no/report"), "no/report")
