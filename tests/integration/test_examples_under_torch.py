"""PyTorch itself confirms each fault of examples/faulty, and that examples/cured has none."""

import json
import unittest

from support import ROOT
from tools import TORCH_VERSIONS, execute, torch_python

PROBE = """
import copy, io, json, torch
from speech.factory import tiny_spotter
from train import train

def outcome(action, *arguments):
    try:
        action(*arguments)
    except Exception as error:
        return type(error).__name__
    return "works"

def save_and_load(value):
    file = io.BytesIO()
    torch.save(value, file)
    torch.load(io.BytesIO(file.getvalue()), weights_only=False)

model = tiny_spotter()
seen = {
    "train": outcome(train),
    "copy config": outcome(copy.deepcopy, vars(model).pop("config", None)),
    "copy conv": outcome(copy.deepcopy, model.conv),
    "save": outcome(save_and_load, model) == "works",
}
del model.conv
twin = copy.deepcopy(model)
model.gain.data.zero_()
seen["twin follows original"] = twin.activate(torch.ones(1)).item() == 0
print(json.dumps(seen))
"""


class Examples(unittest.TestCase):
    def assert_seen(self, name, *expected):
        for version in TORCH_VERSIONS:
            with self.subTest(version):
                folder = ROOT / "examples" / name
                done = execute(torch_python(version), "-B", "-c", PROBE, cwd=folder)
                self.assertEqual(tuple(json.loads(done.stdout).values()), expected, done.stdout)

    def test_faulty(self):
        self.assert_seen("faulty", "RuntimeError", "TypeError", "RuntimeError", False, True)

    def test_cured(self):
        self.assert_seen("cured", "works", "works", "works", True, False)
