"""The verdicts in tests/cases/observed.json are still what a real PyTorch does."""

import json
import shutil

from support import ROOT, ProjectTest
from tools import execute, torch_python

OBSERVE = ROOT / "tests/judge/observe.py"
CASES = ROOT / "tests/cases"


def verify(version, folder, status=0):
    return execute(torch_python(version), "-B", OBSERVE, "--verify", folder, status=status).stdout


class NewestTorch(ProjectTest):
    def test_every_verdict_is_as_recorded(self):
        self.assertRegex(verify("2.14", CASES), r"^(\d+) of \1 cases are as recorded")


class OldTorch(ProjectTest):
    def test_every_verdict_is_as_recorded(self):
        self.assertRegex(verify("2.3", CASES), r"^(\d+) of \1 cases are as recorded")

    def test_a_wrong_or_missing_verdict_is_caught(self):
        record = {"module/wrong.py": {"2.3": {"deepcopy": None, "pickle": None}}}
        folder = self.project({"observed.json": json.dumps(record)}).root
        (folder / "module").mkdir()
        for name in ("wrong.py", "missing.py"):
            shutil.copy(CASES / "module/functional_namespace_stored.py", folder / "module" / name)
        self.assertIn("0 of 2 cases are as recorded", verify("2.3", folder, status=1))
