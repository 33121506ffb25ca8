"""Whole libraries: what PyTorch showed is found, and shortcuts and threads change nothing."""

import sys
import unittest

from support import BINARY, ROOT, run
from tools import execute, library


def report(name, *arguments):
    return run("check", "--output-format", "json", *arguments, cwd=library(name), timeout=600)


class Libraries(unittest.TestCase):
    maxDiff = None

    def test_every_known_fault_is_found_with_no_false_alarm(self):
        for truth in sorted((ROOT / "tests" / "libraries").glob("*.json")):
            with self.subTest(truth.stem):
                score = ROOT / "tests" / "judge" / "score.py"
                site = library(truth.stem)
                execute(sys.executable, score, "library", "--binary", BINARY, truth, site)

    def test_two_libraries_give_the_findings_of_an_eager_run(self):
        for name in ("diffusers", "torchvision"):
            with self.subTest(name):
                fast = report(name, name).json()["findings"]
                self.assertTrue(fast)
                self.assertEqual(fast, report(name, name, "--eager").json()["findings"])

    def test_the_number_of_threads_changes_no_byte(self):
        one, many = (report("diffusers", "diffusers", "--threads", count) for count in ("1", "5"))
        self.assertTrue(one.json()["findings"])
        self.assertEqual(one, many)

    def test_a_named_file_gets_its_findings_of_the_whole_run(self):
        whole = report("transformers", "transformers").json()["findings"]
        for model in ("bit", "encodec", "recurrent_gemma", "wav2vec2"):
            path = f"transformers/models/{model}/modeling_{model}.py"
            with self.subTest(model):
                named = report("transformers", path).json()["findings"]
                wanted = [finding for finding in whole if finding["path"] == path]
                self.assertTrue(wanted)
                self.assertEqual([finding for finding in named if finding["path"] == path], wanted)
