"""The hook, installed by the real pre-commit and run by real commits."""

import json
import textwrap

from adoption import CURED, DETECTOR, FAULTY, QUICK_BUILD, AdoptionTest, git, start_repository
from tools import execute, program

NOTE_ONLY = """
    import torch


    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.device = torch.device("cpu")
"""
LAMBDA = """
    import torch


    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.act = lambda x: x
"""


class Hook(AdoptionTest):
    def repository(self, files):
        """A project whose `files` were committed before the hook was installed."""
        hook = {"id": "pickleproof", "args": ["--output-format", "concise"], "verbose": True}
        revision = git(self.checkout, "rev-parse", "HEAD").stdout.strip()
        config = {"repos": [{"repo": str(self.checkout), "rev": revision, "hooks": [hook]}]}
        self.env = {"PRE_COMMIT_HOME": self.scratch / "hooks", **QUICK_BUILD}
        self.user = self.project({".pre-commit-config.yaml": json.dumps(config), **files})
        start_repository(self.user.root)
        execute(program("pre-commit"), "install", cwd=self.user.root, env=self.env)

    def commit(self, files, accepted):
        """Returns what the hook said."""
        self.user.write(files)
        git(self.user.root, "add", *files)
        before = git(self.user.root, "rev-parse", "HEAD").stdout
        done = git(
            self.user.root, "commit", "-m", "Change", env=self.env, status=0 if accepted else 1
        )
        said = done.stdout + done.stderr
        self.assertRegex(said, r"pickleproof\.+" + ("Passed" if accepted else "Failed"))
        self.assertEqual(git(self.user.root, "rev-parse", "HEAD").stdout != before, accepted)
        return said

    def test_the_manifest_is_valid(self):
        manifest = self.checkout / ".pre-commit-hooks.yaml"
        env = {"PRE_COMMIT_HOME": self.scratch / "hooks"}
        self.assertEqual(
            execute(program("pre-commit"), "validate-manifest", manifest, env=env).stdout, ""
        )

    def test_a_faulty_commit_is_refused_and_the_cured_one_passes(self):
        self.repository({})
        self.assertEqual(self.commit(FAULTY, accepted=False).count("stored-module"), 1)
        self.assertNotIn("stored-module", self.commit(CURED, accepted=True))

    def test_either_end_of_a_fault_alone_reports_it_once(self):
        before = {
            "factory.py": CURED["factory.py"],
            "detector.py": DETECTOR.replace("= config", "= config.size"),
        }
        for name, harmless in before.items():
            with self.subTest(staged=name):
                self.repository({**FAULTY, name: harmless})
                said = self.commit({name: FAULTY[name]}, accepted=False)
                self.assertEqual(said.count("stored-module"), 1, said)

    def test_the_commit_that_adds_the_copy_is_refused(self):
        self.repository({"net.py": LAMBDA})
        train = "import torch\nfrom net import Net\ntorch.save(Net(), 'net.pt')"
        self.assertRegex(
            self.commit({"train.py": f"{train}\n"}, accepted=False), r"net\.py:7:.*error"
        )
        silenced = f"{train}  # pickleproof: ignore[local-function]\n"
        self.assertNotIn("Net.act", self.commit({"train.py": silenced}, accepted=True))

    def test_a_staged_configuration_alone_runs_the_hook(self):
        net = LAMBDA.replace("(self)", "(self, gated=False)")
        net = net.replace("lambda x: x", "(lambda x: x) if gated else None")
        train = "import torch, yaml\nfrom net import Net\n"
        train += "torch.save(Net(**yaml.safe_load(open('a.yaml'))), 'net.pt')\n"
        self.repository({"net.py": net, "train.py": train, "a.yaml": "gated: false\n"})
        self.assertIn("a.yaml:1", self.commit({"a.yaml": "gated: true\n"}, accepted=False))
        self.commit({"a.yaml": "gated: no\n", "unused.yaml": "a: [\n"}, accepted=True)

    def test_many_staged_files_report_a_fault_once(self):
        self.repository({})
        files = {**FAULTY, **{f"other_{i}.py": "x = 1\n" for i in range(40)}}
        self.assertEqual(self.commit(files, accepted=False).count("stored-module"), 1)

    def test_an_old_fault_does_not_block_another_file(self):
        self.repository(FAULTY)
        self.assertNotIn("stored-module", self.commit({"other.py": "x = 1\n"}, accepted=True))

    def test_notes_never_block(self):
        self.repository({})
        self.assertRegex(self.commit({"net.py": NOTE_ONLY}, accepted=True), r"net\.py:7:.*note")

    def test_notebooks_are_checked(self):
        self.repository({})
        cell = {"cell_type": "code", "metadata": {}, "source": textwrap.dedent(LAMBDA)}
        notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        said = self.commit({"net.ipynb": json.dumps(notebook)}, accepted=False)
        self.assertRegex(said, r"net\.ipynb.*Net\.act")

    def test_the_projects_excludes_hold_for_staged_files(self):
        self.repository({"pickleproof.toml": 'exclude = ["legacy"]\n'})
        self.assertNotIn("Net.act", self.commit({"legacy/net.py": LAMBDA}, accepted=True))
        self.assertIn("Net.act", self.commit({"current/net.py": LAMBDA}, accepted=False))
