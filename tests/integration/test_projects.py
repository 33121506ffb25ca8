"""The programs of tests/projects, with the real packages installed."""

import sys

from support import BINARY, ROOT, ProjectTest
from tools import execute, kit

PROJECTS = ROOT / "tests/projects"
# Each takes seconds to import.
SLOW_IMPORTS = "lightning,peft,hydra,timm,torchaudio,transformers.models.auto.modeling_auto"

# No case may fetch a model.
OFFLINE = {"HF_HUB_OFFLINE": "1", "TRANSFORMERS_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


class Recorded(ProjectTest):
    def test_every_verdict_is_as_recorded(self):
        observe = (ROOT / "tests/judge/observe.py", "--verify", "--preload", SLOW_IMPORTS, PROJECTS)
        said = execute(kit("projects") / "bin/python", "-B", *observe, env=OFFLINE)
        self.assertRegex(said.stdout, r"(?m)^(\d+) of \1 cases are as recorded")


class Judged(ProjectTest):
    def test_pickleproof_agrees_with_every_verdict(self):
        score = (ROOT / "tests/judge/score.py", "cases", PROJECTS, "--binary", BINARY)
        said = execute(sys.executable, "-B", *score, "--python", kit("projects"))
        self.assertRegex(said.stdout, r"^(\d+) of \1 cases agree")
