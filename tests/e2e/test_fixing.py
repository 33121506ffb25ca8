"""`--fix`, `--diff` and `--unsafe-fixes`: which files change, how, and what the run says."""

import json
import os
import shutil
import signal
import stat
import subprocess
import unittest

from support import BINARY, ProjectTest, places, posix_only

NET = """\
from torch import nn


class Net(nn.Module):
    def __init__(self, gain=2):
        super().__init__()
        self.skip = lambda x: x
"""
FIXED = NET.replace("lambda x: x", "nn.Identity()")
SCALED = NET.replace("x: x", "x: x * gain")
SCALED_FIXED = "import functools\n\n" + SCALED.replace(
    "class Net", "def _skip(x, gain):\n    return x * gain\n\n\nclass Net"
).replace("lambda x: x * gain", "functools.partial(_skip, gain=gain)")
# The second fault has only an unsafe fix.
MIXED = NET + "        self.scales = [lambda x: x * k for k in range(gain)]\n"


def notebook(*cells):
    code = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": cell.splitlines(True)}
        for cell in cells
    ]
    prose = {"cell_type": "markdown", "metadata": {}, "source": ["lambda x: x, café"]}
    book = {"cells": [prose, *code], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(book, indent=1, ensure_ascii=False) + "\n"


def with_edits(text, edits):
    """Applies the edits of a JSON report, as another tool would."""
    lines = text.splitlines(True)

    def offset(line, column):
        return len("".join(lines[: line - 1])) + column - 1

    for edit in reversed(edits):
        start = offset(edit["line"], edit["column"])
        text = text[:start] + edit["text"] + text[offset(edit["end_line"], edit["end_column"]) :]
    return text


class Flags(ProjectTest):
    def test_a_plain_run_counts_the_fixes_and_changes_nothing(self):
        project = self.project({"net.py": MIXED})
        result = project.check()
        self.assertIn("Fixable: 1 with `--fix` and 1 with `--fix --unsafe-fixes`.", result.stdout)
        self.assertEqual((result.status, project.read("net.py")), (1, MIXED))
        project.check("--unsafe-fixes")
        self.assertEqual(project.read("net.py"), MIXED)

    def test_the_status_is_that_of_what_remains(self):
        project = self.project({"a.py": NET, "b.py": MIXED})
        result = project.check("--fix")
        self.assertIn("Fixed 2 findings in 2 files.\nFound 1 warning", result.stdout)
        self.assertEqual((result.status, project.read("a.py")), (1, FIXED))
        result = project.check("--fix", "--unsafe-fixes")
        self.assertIn("Fixed 1 finding in 1 file.\nNo findings", result.stdout)
        self.assertEqual(result.status, 0)

    def test_what_remains_is_placed_in_the_new_text(self):
        project = self.project({"net.py": MIXED.replace("x: x\n", "x: x * gain\n")})
        remaining = places(project.findings("--fix"))
        self.assertEqual(remaining, ["net.py:14 local-function"])
        self.assertEqual(remaining, places(project.findings()))

    def test_the_settings_can_ask_for_fixes_and_a_flag_overrides_them(self):
        settings = "fix = true\nunsafe-fixes = true\n"
        project = self.project({"net.py": MIXED, "pickleproof.toml": settings})
        for flags in (["--no-fix"], ["--diff"], ["--write-baseline", "old.json"], ["--show-files"]):
            project.check(*flags)
            self.assertEqual(project.read("net.py"), MIXED, flags)
        self.assertEqual(project.check("--no-unsafe-fixes").status, 1)
        self.assertEqual(project.check().status, 0)

    def test_hidden_findings_are_not_fixed(self):
        silenced = NET.replace("x: x", "x: x  # pickleproof: ignore[local-function] wanted")
        project = self.project({"a.py": silenced, "b.py": NET})
        project.check("--write-baseline", "old.json")
        project.check("--fix", "--baseline", "old.json")
        project.check("--fix", "--ignore", "local-function")
        project.check("--fix", "--min-level", "error")
        self.assertEqual((project.read("a.py"), project.read("b.py")), (silenced, NET))

    def test_only_named_files_change(self):
        table = "ACTIVATIONS = {'double': lambda x: x * 2}\n"
        user = "from table import ACTIVATIONS\n" + NET.replace(
            "lambda x: x", "ACTIVATIONS['double']"
        )
        project = self.project({"table.py": table, "user.py": user, "other.py": NET})
        (finding,) = project.findings("--fix", "user.py")
        self.assertNotIn("fix", finding)
        self.assertEqual(project.read("table.py"), table)
        self.assertEqual(project.findings("--fix", "table.py"), [])
        self.assertEqual((project.read("user.py"), project.read("other.py")), (user, NET))

    def test_overlapping_fixes_take_turns(self):
        text = "import torch.nn.functional as F\n" + NET.replace(
            "self.skip = lambda x: x", "self.F = F\n        self.act = lambda x: self.F.relu(x)"
        )
        project = self.project({"net.py": text})
        self.assertIn("Fixed 2 findings in 1 file.\nNo findings", project.check("--fix").stdout)
        self.assertIn("    return F.relu(x)\n", project.read("net.py"))

    def test_the_edits_of_a_report_make_the_same_file(self):
        project = self.project({"net.py": SCALED})
        (finding,) = project.findings()
        self.assertEqual(with_edits(SCALED, finding["fix"]["edits"]), SCALED_FIXED)
        (result,) = project.check("--output-format", "sarif").json()["runs"][0]["results"]
        replacements = result["fixes"][0]["artifactChanges"][0]["replacements"]
        self.assertEqual(
            [replacement["insertedContent"]["text"] for replacement in replacements],
            [edit["text"] for edit in finding["fix"]["edits"]],
        )


class Diffs(ProjectTest):
    def test_a_diff_is_all_that_is_printed(self):
        project = self.project({"net.py": MIXED})
        result = project.check("--diff")
        self.assertEqual(
            result.stdout,
            "--- a/net.py\n+++ b/net.py\n@@ -4,5 +4,5 @@\n"
            " class Net(nn.Module):\n"
            "     def __init__(self, gain=2):\n"
            "         super().__init__()\n"
            "-        self.skip = lambda x: x\n"
            "+        self.skip = nn.Identity()\n"
            "         self.scales = [lambda x: x * k for k in range(gain)]\n",
        )
        self.assertEqual(
            result.stderr, "Would fix 1 finding in 1 file.\nNot shown: 1 with `--unsafe-fixes`.\n"
        )
        self.assertEqual((result.status, project.read("net.py")), (1, MIXED))

    def test_the_status_tells_whether_there_is_a_diff(self):
        project = self.project({"net.py": MIXED})
        self.assertEqual(project.check("--diff", "--exit-zero").status, 0)
        project.check("--fix")
        result = project.check("--diff")
        self.assertEqual((result.status, result.stdout), (0, ""))
        self.assertEqual(project.check("--diff", "--statistics").status, 2)

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_git_applies_it(self):
        far_apart = SCALED + "\n" * 9 + "class Other" + SCALED.split("class Net")[1]
        files = {
            "a b/far.py": far_apart,
            "crlf.py": SCALED.replace("\n", "\r\n"),
            "open.py": SCALED.rstrip(),
            "book.ipynb": notebook(SCALED),
        }
        patched, fixed = self.project(files), self.project(files)
        patched.check("--diff", "-o", "fixes.diff")
        subprocess.run(
            ["git", "apply", "--whitespace=nowarn", "fixes.diff"], cwd=patched.root, check=True
        )
        fixed.check("--fix")
        for name, old in files.items():
            self.assertNotEqual(fixed.read(name), old)
            self.assertEqual(patched.read(name), fixed.read(name))


class StandardInput(ProjectTest):
    def test_the_text_goes_to_stdout_and_the_report_to_stderr(self):
        project = self.project({"net.py": "on = 'disk'\n"})
        result = project.check("--fix", "-", "--stdin-filename", "net.py", stdin=MIXED)
        self.assertEqual(result.stdout, MIXED.replace(NET, FIXED))
        self.assertIn("warning[local-function]", result.stderr)
        self.assertEqual((result.status, project.read("net.py")), (1, "on = 'disk'\n"))

    def test_text_that_is_not_changed_comes_back(self):
        for text in (FIXED, NET + "def broken(:\n", ""):
            self.assertEqual(self.project().check("--fix", "-", stdin=text).stdout, text)

    def test_a_diff(self):
        result = self.project().check("--diff", "--stdin-filename", "net.py", stdin=NET)
        self.assertIn("+++ b/net.py\n", result.stdout)


class Files(ProjectTest):
    def test_encodings_and_line_ends_stay(self):
        forms = {
            "latin": ("# coding: latin-1\n# café\n", "latin-1", "\n"),
            "bom": ("# café\n", "utf-8-sig", "\r\n"),
            "mac": ("#!/usr/bin/env python\n", "utf-8", "\r"),
        }

        def files(text):
            return {
                f"{name}.py": (head + text).replace("\n", end).encode(encoding)
                for name, (head, encoding, end) in forms.items()
            }

        project = self.project(files(SCALED))
        project.check("--fix")
        for name, wanted in files(SCALED_FIXED).items():
            self.assertEqual((project.root / name).read_bytes(), wanted)

    @posix_only
    def test_the_mode_and_a_link_stay(self):
        project = self.project({"store/net.txt": NET})
        target = project.root / "store/net.txt"
        target.chmod(0o751)
        (project.root / "net.py").symlink_to(target)
        project.check("--fix", "net.py")
        self.assertTrue((project.root / "net.py").is_symlink())
        self.assertEqual((target.read_text(), stat.S_IMODE(target.stat().st_mode)), (FIXED, 0o751))
        self.assertEqual([path.name for path in target.parent.iterdir()], ["net.txt"])

    @posix_only
    def test_a_link_out_of_the_project_is_not_written_through(self):
        project = self.project({"app/pyproject.toml": "", "elsewhere/net.py": NET})
        (project.root / "app/net.py").symlink_to("../elsewhere/net.py")
        (project.root / "app/linked").symlink_to("../elsewhere")
        for path in (".", "net.py", "linked/net.py"):
            result = project.check("--fix", path, cwd="app")
            self.assertIn("a link leads out of the project", result.stderr, path)
            self.assertEqual((result.status, project.read("elsewhere/net.py")), (1, NET))
        project.check("--fix", "../elsewhere", cwd="app")
        self.assertEqual(project.read("elsewhere/net.py"), FIXED)

    @posix_only
    def test_an_interrupt_leaves_no_temporary_file(self):
        names = {f"net{i}.py" for i in range(200)}
        project = self.project(dict.fromkeys(names, NET))
        before = set(os.listdir(project.root))
        command = [BINARY, "check", "--fix"]
        with subprocess.Popen(command, cwd=project.root, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and set(os.listdir(project.root)) == before:
                pass
            process.send_signal(signal.SIGINT)
        self.assertEqual(set(os.listdir(project.root)), before)
        self.assertLessEqual({project.read(name) for name in names}, {NET, FIXED})

    def test_many_lambdas_in_one_list_are_one_fix(self):
        steps = ", ".join(f"lambda x: x + {i}" for i in range(30))
        text = NET.replace(
            "self.skip = lambda x: x", f"steps = [{steps}]\n        self.all = steps"
        )
        project = self.project({"net.py": text})
        self.assertIn("Fixable: 1 with `--fix`.", project.check().stdout)
        self.assertIn("Fixed 1 finding in 1 file.\nNo findings", project.check("--fix").stdout)

    @posix_only
    def test_a_file_with_two_names_is_fixed_without_complaint(self):
        project = self.project({"net.py": NET})
        (project.root / "link.py").symlink_to("net.py")
        self.assertNotIn("not fixed", project.check("--fix").stderr)
        self.assertEqual(project.read("net.py"), FIXED)

    def test_a_file_without_a_fix_is_not_written(self):
        project = self.project({"net.py": FIXED})
        before = (project.root / "net.py").stat()
        project.check("--fix")
        self.assertEqual((project.root / "net.py").stat().st_ino, before.st_ino)

    def test_a_file_that_would_not_parse_is_left_alone(self):
        broken = NET + "\n\ndef broken():\n    return 1 +\n"
        project = self.project({"a.py": broken, "b.py": NET})
        result = project.check("--fix")
        self.assertIn("a.py: not fixed: the result would not parse", result.stderr)
        self.assertEqual((project.read("a.py"), project.read("b.py")), (broken, FIXED))
        self.assertEqual(result.status, 1)

    def test_a_notebook_changes_only_in_its_code(self):
        imports = "%matplotlib inline\nfrom torch import nn"
        model = "class Net" + SCALED.split("class Net")[1] + "        self.own = lambda: self.skip"
        project = self.project({"book.ipynb": notebook(imports, model, "net = Net()")})
        self.assertEqual(project.findings("--fix"), [])
        self.assertEqual(
            project.read("book.ipynb"),
            notebook(
                "%matplotlib inline\nimport functools\n\nfrom torch import nn",
                "def _skip" + SCALED_FIXED.split("def _skip")[1] + "        self.own = self._own\n"
                "\n    def _own(self):\n        return self.skip",
                "net = Net()",
            ),
        )
