"""Whole libraries: what PyTorch showed is found, and shortcuts and threads change nothing."""

import sys
import unittest

from support import BINARY, ROOT, run
from tools import execute, library


def report(name, *arguments):
    return run("check", "--output-format", "json", *arguments, cwd=library(name), timeout=600)


def without_routes(findings):
    """An eager run has more roots, so it may reach a store by another way. The origin must stay."""
    return [{**finding, "trace": finding["trace"][0]} for finding in findings]


class Libraries(unittest.TestCase):
    maxDiff = None

    def test_every_known_fault_is_found_with_no_false_alarm(self):
        for truth in sorted((ROOT / "tests" / "libraries").glob("*.json")):
            with self.subTest(truth.stem):
                score = ROOT / "tests" / "judge" / "score.py"
                site = library(truth.stem)
                execute(sys.executable, score, "library", "--binary", BINARY, truth, site)

    def test_timm_gives_the_findings_of_an_eager_run(self):
        fast = report("timm", "timm").json()["findings"]
        self.assertTrue(fast)
        eager = report("timm", "timm", "--eager").json()["findings"]
        self.assertEqual(without_routes(fast), without_routes(eager))

    def test_the_number_of_threads_changes_no_byte(self):
        for name in ("timm", "transformers"):
            with self.subTest(name):
                one, many = (report(name, name, "--threads", count) for count in ("1", "5"))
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
