"""The output formats. After a change that is meant, `UPDATE_SNAPSHOTS=1 make test ONLY=reports`."""

import json
import os
import re
import shutil
import sys
import unittest
from urllib.parse import unquote

from samples import FACTORY, RulesTest, model, notebook
from support import ROOT, Project, posix_only, run

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab")
HOSTILE = "\"q' %0A ::error:: {0} [a](1) \x1b[2J \x07 \x9b \u202e \u2028"
DISRUPTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\u2028\udc80-\udcff]")


def line_hashes(text):
    """GitHub's fingerprint of each line, computed in the plainest way."""
    text = re.sub("[ \t]", "", text.replace("\r\n", "\n").replace("\r", "\n")) + "\uffff"
    units = [*memoryview(text.encode("utf-16")[2:]).cast("H")]
    starts = [0] + [i + 1 for i, unit in enumerate(units) if unit == ord("\n")]
    hashes = [
        sum(unit * 37 ** (99 - i) for i, unit in enumerate(units[start : start + 100])) % 2**64
        for start in starts
    ]
    return [f"{value:x}:{hashes[: i + 1].count(value)}" for i, value in enumerate(hashes)]


class FormatTest(RulesTest):
    def render(self, project, name, *arguments, **options):
        return project.check("--output-format", name, *arguments, **options)

    def sarif(self, project, *arguments, **options):
        (only_run,) = self.render(project, "sarif", *arguments, **options).json()["runs"]
        return only_run


class Snapshots(FormatTest):
    def test_the_example_in_every_format(self):
        copy = shutil.copytree(ROOT / "examples" / "faulty", self.project().root / "example")
        project = Project(copy)
        for name in FORMATS:
            with self.subTest(name):
                report = self.render(project, name)
                self.assertEqual((report.status, report.stderr), (1, ""))
                text = report.stdout
                if name == "sarif":
                    # The pages of all rules would bury the results, and change with each rule.
                    log = report.json()
                    del log["runs"][0]["tool"]
                    text = re.sub(r'"ruleIndex": \d+', '"ruleIndex": 0', json.dumps(log, indent=1))
                self.assert_snapshot(f"example.{name}", text)
        self.assert_snapshot("example.ansi", project.check("--color", "always").stdout)

    def test_awkward_code(self):
        long_line = f"x = [{'1000, ' * 40}risky(), {'2000, ' * 40}]\n"
        project = self.with_rules(
            {
                "a.py": f"if 模型:\n\t模型['é'] = risky(\n\t\t1)\n{long_line}odd()\n",
                "b.ipynb": notebook("x = 1", "y = 2\nfatal('\x1b[2J')"),
                "net.py": model("self.a = os", "self.b = sys", "self.c = torch"),
                "old.py": "odd()  # pickleproof: ignore\ndef f(:\n",
            }
        )
        self.assert_snapshot("awkward.text", project.check("--torch-version", "2.3").stdout)

    def test_help(self):
        self.assert_snapshot("help.text", run("--help").stdout + run("check", "--help").stdout)


class Json(FormatTest):
    def test_the_fields_that_scripts_rely_on(self):
        report = self.project(FACTORY).report("--torch-version", "2.6")
        (finding,) = report.pop("findings")
        expected = {"version": 1, "torch_version": "2.6", "files_checked": 3, "problems": []}
        self.assertEqual({key: report[key] for key in expected}, expected)
        expected = {
            "rule": "stored-module",
            "level": "warning",
            "class": "Net",
            "attribute": "config",
            "path": "make.py",
            "line": 5,
            "column": 23,
            "end_line": 5,
            "end_column": 31,
            "breaks": ["deepcopy", "pickle", "send"],
        }
        self.assertEqual({key: finding[key] for key in expected}, expected)
        self.assertRegex(finding["fingerprint"], r"\A[0-9a-f]{16}\Z")
        self.assertIn("TypeError", finding["raises"])
        ends = [(step["path"], step["line"]) for step in finding["trace"]]
        self.assertEqual((ends[0], ends[-1]), (("make.py", 1), ("net.py", 6)))

    def test_what_does_not_apply_is_null(self):
        (finding,) = self.with_rules({"a.py": "odd()\n"}).findings()
        self.assertEqual([finding[key] for key in ("class", "attribute", "raises")], [None] * 3)
        self.assertNotIn("cell", finding)

    def test_findings_are_sorted_by_the_path_that_is_shown(self):
        project = self.with_rules(dict.fromkeys(("a/x.py", "b/x.py", "c/x.py"), "odd()\n"))
        paths = [finding["path"] for finding in project.findings("..", cwd="b")]
        self.assertEqual(paths, ["../a/x.py", "../c/x.py", "x.py"])


class CodeHosts(FormatTest):
    def paths(self, project, *arguments, **options):
        """The first finding's path in SARIF, GitHub's annotations and GitLab's report."""
        location = self.sarif(project, *arguments, **options)["results"][0]["locations"][0]
        annotation = self.render(project, "github", *arguments, **options).stdout
        return {
            unquote(location["physicalLocation"]["artifactLocation"]["uri"]),
            re.search("file=([^,]+)", annotation)[1],
            self.render(project, "gitlab", *arguments, **options).json()[0]["location"]["path"],
        }

    @posix_only
    def test_paths_start_at_the_repository(self):
        files = {".git/HEAD": "", "sub/pyproject.toml": "", "sub/a b/net.py": model("self.a = os")}
        project = self.project(files)
        (project.root / "link").symlink_to("sub")
        self.assertEqual(self.paths(project, cwd="sub/a b"), {"sub/a b/net.py"})
        self.assertEqual(self.paths(project, "link/a b"), {"sub/a b/net.py"})

    def test_a_checkout_without_git_is_known_from_the_environment(self):
        project = self.project({"sub/net.py": model("self.a = os")})
        env = {"GITHUB_WORKSPACE": str(project.root)}
        self.assertEqual(self.paths(project, cwd="sub", env=env), {"sub/net.py"})

    def test_a_notebook_is_placed_by_its_raw_line(self):
        text = notebook("x = 1", 'y = 2\nz = "é"; risky()\n')
        project = self.with_rules({"a.ipynb": text})
        (result,) = self.sarif(project)["results"]
        region = result["locations"][0]["physicalLocation"]["region"]
        line = text.splitlines()[region["startLine"] - 1]
        self.assertEqual(line[region["startColumn"] - 1 : region["endColumn"] - 1], "risky()")
        self.assertTrue(result["message"]["text"].startswith("Cell 3, line 2: "))
        self.assertIn(f",line={region['startLine']},", self.render(project, "github").stdout)
        (entry,) = self.render(project, "gitlab").json()
        self.assertEqual(entry["location"]["lines"]["begin"], region["startLine"])
        self.assertIn("a.ipynb:cell 3:2:10: ", self.render(project, "concise").stdout)

    def test_the_worst_come_first(self):
        project = self.with_rules({"a.py": "odd()\nrisky(\n)\nfatal()\n"})
        lines = self.render(project, "github").stdout.splitlines()
        self.assertEqual([line.split()[0] for line in lines], ["::error", "::warning", "::notice"])
        self.assertNotIn("col=", lines[1])
        severities = [entry["severity"] for entry in self.render(project, "gitlab").json()]
        self.assertEqual(severities, ["critical", "major", "info"])

    def test_line_hashes_are_those_of_the_upload_step(self):
        text = "\ufeffrisky('😀')\r\n" + "risky( )\n" * 30 + "risky(\t)"
        results = self.sarif(self.with_rules({"a.py": text}))["results"]
        hashes = [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]
        self.assertEqual(hashes, line_hashes(text))
        self.assertTrue(hashes[2].endswith(":2"))

    def test_a_result_has_its_rule_its_flow_and_links_that_lead_somewhere(self):
        project = self.project(FACTORY)
        sarif = self.sarif(project)
        (result,), (finding,) = sarif["results"], project.findings()
        rule = sarif["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual(rule["id"], "stored-module")
        self.assertTrue(rule["help"]["markdown"].startswith("# stored-module\n"))
        self.assertEqual(result["partialFingerprints"]["pickleproof/v1"], finding["fingerprint"])
        steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
        messages = [step["location"]["message"]["text"] for step in steps]
        self.assertEqual(messages, [step["message"] for step in finding["trace"]])
        self.assertEqual(re.findall(r"\]\((\d+)\)", result["message"]["text"]), ["1", "2"])
        self.assertEqual([related["id"] for related in result["relatedLocations"]], [1, 2])

    def test_hidden_findings_stay_out_and_problems_are_warnings(self):
        files = {"a.py": "risky()  # pickleproof: ignore\nodd()\n", "old.py": "def f(:\n"}
        project = self.with_rules(files)
        project.check("--write-baseline", "old.json")
        sarif = self.sarif(project, "--baseline", "old.json")
        self.assertEqual(sarif["results"], [])
        (invocation,) = sarif["invocations"]
        self.assertTrue(invocation["executionSuccessful"])
        self.assertEqual(
            [n["level"] for n in invocation["toolExecutionNotifications"]], ["warning"]
        )

    def test_a_report_past_the_limit_says_that_it_was_cut(self):
        result = self.render(self.with_rules({"a.py": "odd()\n" * 5002 + "fatal()\n"}), "sarif")
        (sarif,) = result.json()["runs"]
        self.assertEqual((len(sarif["results"]), sarif["results"][0]["level"]), (5000, "error"))
        (notification,) = sarif["invocations"][0]["toolExecutionNotifications"]
        for said in (notification["message"]["text"], result.stderr):
            self.assertIn("the 3 mildest of 5003 findings are left out", said)


class HostileText(FormatTest):
    def assert_harmless(self, project):
        for name in FORMATS:
            with self.subTest(name):
                result = self.render(project, name)
                self.assertEqual(result.status, 1)
                self.assertIsNone(DISRUPTIVE.search(result.stdout + result.stderr))
                commands = re.findall(r"^\s*::(?!: )", result.stdout + result.stderr, re.M)
                self.assertEqual(len(commands), 1 if name == "github" else 0)
                if name in ("json", "sarif", "gitlab"):
                    self.assertTrue(result.json())

    @posix_only
    def test_in_paths_keys_and_lines(self):
        name = f"::warning::\n::{HOSTILE}.py"
        source = model(f"self.parts = {{{HOSTILE + chr(10) + '::x::'!r}: os}}  # {HOSTILE}")
        project = self.project({name: source, f"{HOSTILE}\n::bad.py": b"\0"})
        self.assert_harmless(project)
        self.assertEqual(project.findings()[0]["path"], name)

    @posix_only
    @unittest.skipIf(sys.platform == "darwin", "its file systems refuse such names")
    def test_a_path_that_is_not_utf8(self):
        project = self.project({os.fsdecode(b"caf\xe9.py"): model("self.a = os")})
        self.assert_harmless(project)
        self.assertIn('"caf%E9.py"', self.render(project, "sarif").stdout)
        project.check("--write-baseline", "old.json")
        self.assertEqual(project.findings("--baseline", "old.json"), [])
