"""Files as people keep them: encodings, line ends, notebooks, and what is not Python at all."""

import json
import os
import unittest

from support import IS_WINDOWS, ProjectTest, places

# The finding is at the last `os`, in line 8 and column 19.
MODEL = """\
# {cookie}
import os
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.{name} = (os)
"""


def model(cookie="", name="o"):
    return MODEL.format(cookie=cookie, name=name)


def code(source, **more):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source, **more}


def notebook(*cells, **metadata):
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=1)


def problems(report):
    return {problem["path"]: problem["message"] for problem in report["problems"]}


class Encodings(ProjectTest):
    def test_each_form_gives_the_findings_of_the_clean_file(self):
        forms = {
            "crlf.py": model().replace("\n", "\r\n"),
            "cr.py": model().replace("\n", "\r"),
            "bom.py": model().encode("utf-8-sig"),
            "form_feed.py": model().replace("\n\n", "\n\f\n"),
            "no_final_newline.py": model().rstrip(),
            "stray_byte.py": model("caf\xe9").encode("latin-1"),
            "名 前.py": model(name="é"),
        }
        letters = {"latin-1": "é", "cp1251": "я", "gbk": "中", "big5": "許", "euc-kr": "한"}
        letters.update(dict.fromkeys(["shift_jis", "euc_jp", "cp932", "gb18030"], "表"))
        if IS_WINDOWS:
            del letters["gb18030"]  # Windows has it, but wine does not
        for encoding, letter in letters.items():
            forms[f"{encoding}.py"] = model(f"coding: {encoding}", letter).encode(encoding)
        report = self.project({"clean.py": model(), **forms}).report()
        self.assertEqual(report["problems"], [])
        found = {f["path"]: (f["rule"], f["line"], f["column"]) for f in report["findings"]}
        self.assertEqual(found, dict.fromkeys(["clean.py", *forms], found["clean.py"]))
        self.assertEqual(found["clean.py"][:2], ("stored-module", 8))
        attributes = {f["path"]: f["attribute"] for f in report["findings"]}
        self.assertEqual({name: attributes[f"{name}.py"] for name in letters}, letters)

    def test_what_cannot_be_read_is_named_and_the_rest_is_checked(self):
        project = self.project(
            {
                "good.py": model(),
                "wide.py": model().encode("utf-16"),
                "binary.py": b"abc\0\1\2",
                "undeclared.py": b"x = '\xe9'\n",
                "large.py": "",
            }
        )
        os.truncate(project.root / "large.py", 11 << 20)
        os.mkfifo(project.root / "pipe.py")
        os.symlink("nowhere", project.root / "dangling.py")
        os.symlink("loop.py", project.root / "loop.py")
        os.symlink(".", project.root / "circle")
        report = project.report()
        self.assertEqual(places(report["findings"]), ["good.py:8 stored-module"])
        causes = {
            "wide.py": "UTF-16",
            "binary.py": "NUL",
            "undeclared.py": "not valid UTF-8",
            "large.py": "limit of 10 MiB",
            "pipe.py": "a pipe",
            "dangling.py": "no such file",
            "loop.py": "symbolic links",
        }
        if IS_WINDOWS:
            # wine hides broken links, and has its own words for a FIFO.
            del causes["dangling.py"], causes["loop.py"]
            causes["pipe.py"] = ""
        self.assertEqual(problems(report).keys(), causes.keys())
        for path, cause in causes.items():
            self.assertIn(cause, problems(report)[path])
        unreadable = ["binary.py"] if IS_WINDOWS else ["binary.py", "pipe.py"]
        self.assertEqual(project.check(*unreadable).status, 0)

    @unittest.skipIf(os.geteuid() == 0, "root may read everything")
    def test_what_may_not_be_read_is_named(self):
        project = self.project({"secret.py": "", "closed/a.py": ""})
        for name in ("secret.py", "closed"):
            (project.root / name).chmod(0)
            self.addCleanup((project.root / name).chmod, 0o700)
        self.assertEqual(
            problems(project.report()),
            {
                "closed": "the folder cannot be read: permission denied",
                "secret.py": "cannot be read: permission denied",
            },
        )


class Notebooks(ProjectTest):
    def cells_and_lines(self, findings):
        return [(finding["cell"], finding["line"], finding["rule"]) for finding in findings]

    def test_cells_share_names_and_import_from_the_project(self):
        text = notebook(
            {"cell_type": "markdown", "source": "# Title ("},
            code("%matplotlib inline\n!echo it's (\npip install torch\nfiles = !ls\nfiles?"),
            code("%%bash\nif [ -d data ]; then ("),
            code("  import settings\n  from torch import nn", outputs=[{"loss": float("nan")}]),
            code(["%%time\n", *model().replace("(os)", "settings").splitlines(True)[4:]]),
        )
        project = self.project({"notebooks/a.ipynb": text, "settings.py": ""})
        report = project.report()
        self.assertEqual(report["problems"], [])
        self.assertEqual(self.cells_and_lines(report["findings"]), [(5, 5, "stored-module")])

        result = project.check("--output-format", "sarif").json()["runs"][0]["results"][0]
        region = result["locations"][0]["physicalLocation"]["region"]
        self.assertIn("self.o = settings", text.splitlines()[region["startLine"] - 1])

    def test_an_open_bracket_spoils_no_later_cell(self):
        text = notebook(code("x = 1\nprint((x)"), code("'''"), code(model()))
        report = self.project({"a.ipynb": text}).report()
        self.assertEqual(self.cells_and_lines(report["findings"]), [(3, 8, "stored-module")])
        self.assertEqual([(p["cell"], p["line"]) for p in report["problems"]], [(1, 2), (2, 1)])

    def test_outputs_do_not_count_against_the_limit_on_code(self):
        text = notebook(code(model(), outputs=[{"image/png": "A" * (12 << 20)}]))
        findings = self.project({"a.ipynb": text}).findings()
        self.assertEqual(self.cells_and_lines(findings), [(1, 8, "stored-module")])

    def test_notebooks_that_cannot_be_checked_are_named(self):
        files = {
            "r.ipynb": notebook(code(model()), language_info={"name": "R"}),
            "cut.ipynb": notebook(code(model()))[:-20],
            "deep.ipynb": '{"cells": [{"outputs": ' + "[" * 1_000_000,
            "old.ipynb": '{"nbformat": 3, "worksheets": []}',
        }
        report = self.project(files).report()
        self.assertEqual(report["findings"], [])
        self.assertEqual(problems(report).keys(), files.keys())
