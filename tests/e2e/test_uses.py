"""The file that copies: a finding concerns every file that its trace runs through."""

from samples import model
from support import places
from test_server import ServerTest, marks

COPY = "import copy\nfrom net import Net\ncopy.deepcopy(Net())"
COMMENT = "  # pickleproof: ignore[stored-module] it never runs\n"
FILES = {"pyproject.toml": "", "net.py": model("self.os = os"), "train.py": f"{COPY}\n"}


def last_step(finding):
    return f"{finding['trace'][-1]['path']}:{finding['trace'][-1]['line']}"


class NamedFiles(ServerTest):
    def test_the_file_that_copies_fails_with_the_whole_runs_finding(self):
        project = self.project({**FILES, "other.py": "import net\n"})
        [whole] = project.findings()
        whole.pop("fix", None)  # only named files are edited
        self.assertEqual(project.findings("train.py"), [whole])
        self.assertEqual(project.check("train.py").status, 1)
        self.assertEqual(project.findings("other.py"), [])

    def test_each_of_several_such_files_is_shown_its_own_use(self):
        project = self.project({**FILES, "tune.py": f"{COPY}\n"})
        [whole] = project.findings()
        for name in ("train.py", "tune.py"):
            [finding] = project.findings(name)
            self.assertEqual(last_step(finding), f"{name}:3")
            self.assertEqual(finding["fingerprint"], whole["fingerprint"])

    def test_a_file_that_only_passes_the_value_on_is_concerned(self):
        project = self.project(
            {
                "pick.py": "import os\ndef pick():\n    return os\n",
                "relay.py": "from pick import pick\ndef relay():\n    return pick()\n",
                "net.py": model("from relay import relay", "self.os = relay()"),
            }
        )
        self.assertEqual(places(project.findings("relay.py")), ["net.py:6 stored-module"])

    def test_a_baseline_hides_it_from_that_file_too(self):
        project = self.project(FILES)
        project.check("--write-baseline", "old.json")
        self.assertEqual(project.findings("train.py", "--baseline", "old.json"), [])


class Comments(ServerTest):
    def test_one_on_the_only_use_silences_the_finding_and_counts_as_used(self):
        project = self.project({**FILES, "train.py": COPY + COMMENT})
        for paths in ((), ("train.py",), ("net.py",)):
            self.assertEqual(project.findings(*paths), [])
        self.assertIn("1 silenced by comments", project.check("train.py").stdout)

    def test_it_hides_no_other_use(self):
        project = self.project({**FILES, "train.py": COPY + COMMENT, "tune.py": f"{COPY}\n"})
        self.assertEqual([last_step(each) for each in project.findings()], ["tune.py:3"])
        self.assertEqual(project.findings("train.py"), [])
        project.write({"train.py": f"{COPY}{COMMENT}copy.deepcopy(Net())\n", "tune.py": ""})
        self.assertEqual([last_step(each) for each in project.findings()], ["train.py:4"])


class InTheEditor(ServerTest):
    def test_the_use_is_underlined_and_can_be_silenced(self):
        editor = self.editor(self.project(FILES))
        editor.open("train.py")
        [shown] = editor.diagnostics("train.py")
        self.assertEqual(editor.excerpt("train.py", shown["range"]), "copy.deepcopy(Net())")
        self.assertIn("(net.py:5)", shown["message"])
        self.assertEqual(marks(editor.shown("net.py")), ["5 stored-module"])
        [action] = editor.actions("train.py", "deepcopy")
        editor.apply(action)
        self.assertEqual(editor.diagnostics("train.py") + editor.shown("net.py"), [])


class NotesFromTests(ServerTest):
    def test_the_text_report_counts_them_and_the_others_list_them(self):
        odd = model("self.device = torch.device('cpu')")
        names = ("net.py", "test.py", "tests/helpers.py", "test_net.py")
        project = self.project({**dict.fromkeys(names, odd), "tests/bad.py": FILES["net.py"]})
        text = project.check().stdout
        self.assertIn("2 notes come only from test code", text)
        self.assertEqual([name for name in names if f"\n{name}:5" in f"\n{text}"], list(names[:2]))
        self.assertIn("tests/bad.py:5", text)
        self.assertEqual(len(project.findings()), 5)
        sarif = project.check("--output-format", "sarif").json()
        self.assertEqual(len(sarif["runs"][0]["results"]), 5)
