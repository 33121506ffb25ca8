"""Repositories with several packages, and pin files as people save them."""

from samples import RULES, RulesTest, model
from support import places
from test_server import ServerTest

STORED = model("self.os = os")
# A fault before PyTorch 2.4 only.
GENERATOR = model("self.seed = torch.Generator()")


def levels(findings):
    return {each["path"].split("/")[-1]: each["level"] for each in findings}


class NearestSettings(RulesTest):
    def test_each_file_is_judged_by_its_own_from_any_folder(self):
        project = self.project(
            {
                ".git/HEAD": "",
                "pickleproof.toml": "fail-on = 'error'\nexclude = ['skipped.py']",
                "top.py": STORED,
                "a/pyproject.toml": "[tool.pickleproof]\nignore = ['stored-module']",
                "a/quiet.py": STORED,
                "b/pickleproof.toml": "exclude = ['old']",
                "b/skipped.py": STORED,
                "b/old/gone.py": STORED,
            }
        )
        wanted = {"top.py": "warning", "skipped.py": "warning"}
        self.assertEqual(levels(project.findings()), wanted)
        self.assertEqual(levels(project.findings("..", cwd="a")), wanted)
        named = ("--force-exclude", "top.py", "a/quiet.py", "b/skipped.py", "b/old/gone.py")
        self.assertEqual(levels(project.findings(*named)), wanted)
        self.assertEqual(project.check().status, 1)
        self.assertEqual(project.check("top.py", "a").status, 0)
        self.assertEqual(len(project.findings("--isolated")), 4)

    def test_a_packages_rules_hold_for_it_alone(self):
        files = {f"a/{name}": text for name, text in RULES.items()}
        project = self.project({**files, "a/x.py": "risky()\n", "b/x.py": "risky()\n"})
        self.assertEqual(places(project.findings()), ["a/x.py:1 risky"])

    def test_wrong_settings_end_only_a_run_that_they_concern(self):
        project = self.project({".git/HEAD": "", "a/pickleproof.toml": "fixx = 1", "b/x.py": ""})
        project.write({"a/x.py": ""})
        self.assert_refused(project.check(), "a/pickleproof.toml:1: unknown setting")
        self.assertEqual(project.check("b").status, 0)

    def test_settings_that_cannot_be_read_are_named(self):
        text = "[project]\nname = 'a'\n[tool.pickleproof]\nfail-on = 'error'\n"
        for saved, cause in ((text.encode("utf-16"), "UTF-16"), (text.replace("\n", "\r"), "CR")):
            result = self.project({"pyproject.toml": saved}).check()
            self.assert_refused(result, "pyproject.toml", cause)


class NearestPins(ServerTest):
    FILES = (
        ("requirements.txt", "torch==2.6.0"),
        ("new.py", GENERATOR),
        ("a/environment.yml", "dependencies: [python=3.10, pytorch=2.3.1]"),
        ("a/old.py", GENERATOR),
        ("script.py", f'# /// script\n# dependencies = ["torch==2.2.1"]\n# ///\n{GENERATOR}'),
    )

    def test_each_file_is_judged_by_its_own_version(self):
        project = self.project(dict(self.FILES))
        report = project.report()
        alarms = [
            each["path"]
            for each in report["findings"]
            if "deepcopy" in each["breaks"] and each["level"] != "note"
        ]
        self.assertEqual(alarms, ["a/old.py", "script.py"])
        self.assertEqual(report["torch_version"], "2.6")
        versions = [(each["torch_version"], each["python_version"]) for each in report["regions"]]
        self.assertEqual(versions, [("2.3", "3.10"), ("2.6", "3.13"), ("2.2", "3.12")])
        self.assertIn("1 of them for 2.3 (from a/environment.yml)", project.check().stdout)
        self.assertEqual(project.report("script.py")["torch_version"], "2.2")
        self.assertEqual(project.report("a", "--python-version", "3.9")["python_version"], "3.9")

    def test_a_file_that_cannot_be_read_is_a_problem(self):
        conda = "dependencies:\n- pytorch=2.3\n"
        project_file = "[project]\ndependencies = ['torch==2.3']\n"
        for name, saved in (
            ("environment.yml", conda.encode("utf-16")),
            ("pyproject.toml", project_file.encode("utf-16")),
            ("pyproject.toml", project_file.replace("\n", "\r")),
            ("pyproject.toml", project_file.replace("]\n", "\n")),
            ("requirements.txt", "torch==2.3".encode("utf-16-le")),
            ("requirements.txt", "torch==latest"),
            ("script.py", '# /// script\n# dependencies = ["torch==2.3"\n# ///\n'),
        ):
            with self.subTest(saved=saved):
                report = self.project({name: saved, "a.py": ""}).report()
                self.assertEqual([each["path"] for each in report["problems"]], [name])

    def test_what_pip_reads_is_read(self):
        text = "\ufeffnumpy\r\ntorch==2.3.1\r\n"
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            report = self.project({"requirements.txt": text.encode(encoding), "a.py": ""}).report()
            self.assertEqual((report["torch_version"], report["problems"]), ("2.3", []))


class Baselines(RulesTest):
    FILES = (("train.py", STORED), ("a/train.py", STORED), ("a/pickleproof.toml", ""))

    def test_one_from_the_top_holds_for_a_package(self):
        for top in ({}, {"pyproject.toml": ""}, {".git/HEAD": ""}):
            with self.subTest(top=top):
                project = self.project({**dict(self.FILES), **top})
                project.check("--write-baseline", "old.json")
                self.assertEqual(project.findings("a", "--baseline", "old.json"), [])
                self.assertEqual(project.findings("--baseline", "../old.json", cwd="a"), [])
                written = project.read("old.json")
                project.check("--write-baseline", "../old.json", cwd="a")
                self.assertEqual(project.read("old.json"), written)

    def test_the_settings_at_the_top_name_it_for_all_and_a_package_may_add_its_own(self):
        project = self.project({**dict(self.FILES), "pickleproof.toml": "baseline = 'old.json'"})
        project.check("--write-baseline", "old.json")
        self.assertEqual(project.findings() + project.findings(cwd="a"), [])
        project.write({"a/new.py": STORED, "a/pickleproof.toml": "baseline = 'own.json'"})
        project.check("new.py", "--write-baseline", "own.json", cwd="a")
        self.assertEqual(project.findings() + project.findings(cwd="a"), [])


class TargetFolders(RulesTest):
    INSTALLED = (
        ("deps/Py_Zoo-1.0.dist-info/RECORD", "zoo/__init__.py,,\nsingle.py,,\n../../bin/zoo,,\n"),
        ("deps/zoo/__init__.py", STORED),
        ("deps/single.py", STORED),
    )

    def test_what_pip_put_there_is_not_the_projects(self):
        project = self.project({**dict(self.INSTALLED), "a.py": "", "deps/handler.py": ""})
        self.assertEqual(project.check("--show-files").stdout.split(), ["a.py", "deps/handler.py"])
        self.assertEqual(project.check("--show-files", cwd="deps").stdout.split(), ["handler.py"])

    def test_a_folder_of_nothing_else_is_checked_if_it_is_named(self):
        self.assertEqual(len(self.project(dict(self.INSTALLED)).findings("deps")), 2)
