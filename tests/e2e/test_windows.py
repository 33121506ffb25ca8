"""What only the Windows program has to get right. `make test-windows` runs these under wine, where
drive Z is the root of this machine."""

import json
import os
import unittest
from urllib.parse import quote

from lsp_client import Editor
from support import IS_WINDOWS, ROOT, ProjectTest, places, run, spelt

NET = """
    import torch


    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.act = lambda x: x
"""
FOUND = ["Models/Net.py:7 local-function"]


def backslashed(path):
    return spelt(path).replace("/", "\\")


@unittest.skipUnless(IS_WINDOWS, "only for the Windows program")
class Paths(ProjectTest):
    def test_every_spelling_of_a_file_gives_the_same_finding(self):
        project = self.project({".git/HEAD": "", "Models/Net.py": NET})
        wanted = project.findings()
        self.assertEqual(places(wanted), FOUND)
        whole = backslashed(project.root / "Models/Net.py")
        spellings = ["Models\\Net.py", ".\\Models\\", "models\\NET.PY", "Z:Models", whole]
        for path in [*spellings, whole.lower(), whole.upper(), whole[2:], f"\\\\?\\{whole}"]:
            with self.subTest(path):
                self.assertEqual(project.findings(path), wanted)

    def test_the_file_that_copies_is_followed_to_its_model(self):
        findings = run("check", "--output-format=json", "examples\\faulty\\train.py").json()
        self.assertIn("stored-module", [finding["rule"] for finding in findings["findings"]])

    def test_names_and_arguments_beyond_the_code_page(self):
        project = self.project({"模型 é/сеть🙂.py": NET})
        project.check("模型 É\\сеть🙂.py", "--output-format=json", "-o", "отчёт.json")
        findings = json.loads(project.read("отчёт.json"))["findings"]
        self.assertEqual(places(findings), ["模型 é/сеть🙂.py:7 local-function"])

    def test_a_path_longer_than_260_characters_is_checked_and_fixed(self):
        name = "/".join(["a_folder_with_a_long_name"] * 14) + "/net.py"
        project = self.project({name: NET})
        self.assertEqual(places(project.findings()), [f"{name}:7 local-function"])
        project.check("--fix", "--unsafe-fixes")
        self.assertNotIn("lambda", project.read(name))
        self.assertEqual(os.listdir((project.root / name).parent), ["net.py"])

    def mount(self, name, folder):
        """wine makes a drive or a share of each link in this folder."""
        link = ROOT.joinpath(os.environ["WINEPREFIX"], "dosdevices", name)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(folder)
        self.addCleanup(link.unlink)

    def test_a_share_and_the_top_of_another_drive(self):
        files = {"Models/Net.py": NET, "train.py": "from Models.Net import Net\n", ".git/HEAD": ""}
        [wanted] = self.project(files).findings()
        for name, given, shown in [
            ("unc/server/share", "\\\\Server\\Share", "//server/share"),
            ("p:", "p:\\", "P:"),
        ]:
            with self.subTest(given):
                self.mount(name, self.project(files).root)
                [finding] = self.project().findings(given)
                self.assertEqual(finding["path"], f"{shown}/Models/Net.py")
                self.assertEqual(finding["fingerprint"], wanted["fingerprint"])

    def test_options_take_backslashes(self):
        project = self.project({"Models/Net.py": NET, "old/deep/net.py": NET, "ci/a.txt": ""})
        self.assertEqual(places(project.findings("--exclude", ".\\old\\deep\\")), FOUND)
        project.check("--write-baseline", "ci\\known.json")
        self.assertNotIn("\\", project.read("ci/known.json"))
        self.assertEqual(project.findings("--baseline", "CI\\known.json", "models"), [])

    def test_a_read_only_file_is_left_as_it_is(self):
        project = self.project({"net.py": NET})
        (project.root / "net.py").chmod(0o444)
        result = project.check("--fix", "--unsafe-fixes")
        self.assertIn("permission denied", result.stdout + result.stderr)
        self.assertIn("lambda", project.read("net.py"))


@unittest.skipUnless(IS_WINDOWS, "only for the Windows program")
class Surroundings(ProjectTest):
    def test_an_environment_has_scripts_and_lib_site_packages(self):
        project = self.project({"net.py": NET})
        elsewhere = self.project(
            {
                "Env/pyvenv.cfg": "home = C:\\Python312\r\nversion = 3.12.1\r\n",
                "Env/Scripts/python.exe": "",
                "Env/Lib/site-packages/torch-2.3.1+cpu.dist-info/RECORD": "",
            }
        )
        prefix = backslashed(elsewhere.root / "Env")
        for arguments, variables in [
            (["--python", f"{prefix}\\scripts\\python.exe"], {}),
            ([], {"VIRTUAL_ENV": prefix}),
            ([], {"CONDA_PREFIX": prefix.lower()}),
            ([], {"PRE_COMMIT": "1", "WINEPATH": f"{prefix}\\Scripts"}),
        ]:
            with self.subTest(arguments=arguments, variables=variables):
                shown = project.check("--show-settings", *arguments, env=variables).stdout
                self.assertRegex(shown, r"(?m)^PyTorch: +2\.3\b")
                self.assertRegex(shown, r"(?m)^Python: +3\.12\b")

    def test_standard_streams_pass_every_byte(self):
        text = "x = 1\r\n# \x1a é\ny = 2\r\n"
        self.assertEqual(self.project().check("--fix", "-", stdin=text).stdout, text)

    def test_the_server_takes_the_addresses_of_vs_code(self):
        project = self.project({"Models/Net.py": NET})
        editor = Editor(project.root)
        self.addCleanup(editor.quit)
        root = f"file:///z%3A{quote(str(project.root))}"
        editor.start(rootUri=root)
        uri = f"{root}/models/net.py"
        editor.open(uri, project.read("Models/Net.py"))
        self.assertEqual([each["code"] for each in editor.diagnostics(uri)], ["local-function"])
        editor.edit(uri, "lambda x: x", "None")
        self.assertEqual(editor.diagnostics(uri), [])
