"""The lists of tensor and NumPy functions are what the real libraries give today."""

import unittest
from pathlib import Path

from tools import execute, torch_python

ANALYZER = Path(__file__).resolve().parents[2] / "analyzer"


class ProbedTables(unittest.TestCase):
    def test_the_generator_prints_the_committed_file(self):
        printed = execute(torch_python("2.14"), ANALYZER / "tools/probe_libraries.py").stdout
        self.maxDiff = None
        self.assertEqual(printed, (ANALYZER / "flow/library/probed.h").read_text())
