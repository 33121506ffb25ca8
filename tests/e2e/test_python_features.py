"""What depends on Python's version, or on the pickler, and that no recorded case can show."""

import tempfile
import unittest
from pathlib import Path

from support import run

MODEL = """import dill, pickle, torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.kept = {value}


def main(file):
    {use}
"""


def levels(text, *flags):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "main.py").write_text(text)
        report = run("check", "--output-format", "json", *flags, cwd=Path(scratch)).json()
    assert not report["problems"], report["problems"]
    return [finding["level"] for finding in report["findings"]]


class Versions(unittest.TestCase):
    def test_a_lazy_import_is_an_import(self):
        model = MODEL.format(value="path", use="pass")
        for line in ("lazy from os import path", "lazy import os.path as path"):
            self.assertEqual(levels(f"{line}\n{model}"), ["warning"], line)

    def test_lazy_is_still_a_name(self):
        self.assertEqual(
            levels("from lazy import a\nimport lazy\nlazy = 1\nraise lazy from a\n"), []
        )

    def test_an_iterator_is_an_alarm_only_where_python_3_14_is_named(self):
        text = "import itertools\n" + MODEL.format(value="itertools.count()", use="pass")
        self.assertEqual(levels(text), ["note"])
        self.assertEqual(levels(text, "--python-version", "3.14"), ["warning"])

    def test_no_process_is_forked_from_python_3_14(self):
        use = "torch.utils.data.DataLoader([], num_workers=2, collate_fn=lambda batch: batch)"
        text = MODEL.format(value="1", use=use)
        self.assertEqual(levels(text, "--python-version", "3.13"), ["warning"])
        self.assertEqual(levels(text, "--python-version", "3.14"), ["error"])


class Picklers(unittest.TestCase):
    def test_a_lambda_that_only_dill_saves_is_a_note(self):
        for use in ("dill.dump(Net(), file)", "torch.save(Net(), file, pickle_module=dill)"):
            self.assertEqual(levels(MODEL.format(value="lambda x: x", use=use)), ["note"], use)

    def test_it_is_an_error_if_pickle_saves_it_too(self):
        use = "dill.dump(Net(), file); pickle.dump(Net(), file)"
        self.assertEqual(levels(MODEL.format(value="lambda x: x", use=use)), ["error"])

    def test_dill_does_not_excuse_a_generator(self):
        text = MODEL.format(value="(x for x in [1])", use="dill.dump(Net(), file)")
        self.assertEqual(levels(text), ["warning"])

    def test_cuda_streams_and_events_do_not_pickle(self):
        for value in ("torch.cuda.Stream()", "torch.cuda.Event()"):
            self.assertEqual(levels(MODEL.format(value=value, use="pass")), ["warning"], value)
