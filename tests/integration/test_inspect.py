"""What `inspect` says of checkpoints that a real PyTorch wrote is what `torch.load` does."""

import json
from pathlib import Path

from support import BINARY, ProjectTest
from tools import execute, torch_python

WRITER = Path(__file__).with_name("try_checkpoints.py")


class Comparison:
    version = None
    fewest_allow_lists = 0

    def test_every_verdict_and_every_allow_list(self):
        command = (torch_python(self.version), "-B", WRITER, BINARY)
        seen = json.loads(execute(*command, cwd=self.project().root).stdout)
        self.assertGreater(seen["names"], 1000)
        self.assertEqual(seen["misjudged"], [])
        for file in seen["files"]:
            with self.subTest(file["path"]):
                self.assertEqual(file["loads"], not file["raised"], file["raised"])
                self.assertEqual(bool(file["obstacles"]), bool(file["raised_strictly"]))
                self.assertIsNone(file["raised_with_list"], file["allow_list"])
        lists = [file for file in seen["files"] if file["allow_list"]]
        self.assertGreaterEqual(len(lists), self.fewest_allow_lists)


class NewestTorch(Comparison, ProjectTest):
    version = "2.14"
    fewest_allow_lists = 30


class FirstStrictTorch(Comparison, ProjectTest):
    version = "2.6"
    fewest_allow_lists = 30


class OldTorch(Comparison, ProjectTest):
    version = "2.3"
