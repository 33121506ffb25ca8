"""What the tool says under `--python-version` is what that Python does, in these words."""

import json
import tempfile
import unittest
from pathlib import Path

import support
from compare_values import expanded, is_foretold
from tools import execute, kit

PROGRAM = """import argparse, collections, inspect, itertools, os, pickle, threading


class Settings(dict):
    __getattr__ = dict.__getitem__


def main():
    pickle.loads(pickle.dumps([{value}]))
"""
RUNNER = """import importlib, json, sys
seen = dict.fromkeys(sys.argv[1:])
for name in seen:
    try:
        importlib.import_module(name).main()
    except Exception as error:
        seen[name] = f"{type(error).__name__}: {error}"
print(json.dumps(seen))
"""
VALUES = """\
itertools.{accumulate chain cycle groupby pairwise permutations product zip_longest}([1])
itertools.{combinations combinations_with_replacement islice repeat}([1], 1)
itertools.{dropwhile filterfalse starmap takewhile}(int, [1])
itertools.chain.from_iterable([[1]])
itertools.compress([1], [1])
itertools.count()
list(itertools.chain([1]))
argparse.ArgumentParser()
Settings(width=1)
lambda: 1
collections.namedtuple("Pair", "a b")(1, 2)
inspect.signature(main).parameters
open(__file__)
os.environ
threading.Thread()
memoryview(b"a")
compile("1", "a", "eval")"""


class Comparison:
    version = None

    def test_each_value_fails_as_foretold(self):
        codes = [code for line in VALUES.splitlines() for code in expanded(line)]
        samples = {f"value_{number}": code for number, code in enumerate(codes)}
        python = kit(f"python-{self.version}") / "bin/python"
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for name, code in samples.items():
                (folder / f"{name}.py").write_text(PROGRAM.format(value=code))
            seen = json.loads(execute(python, "-B", "-c", RUNNER, *samples, cwd=folder).stdout)
            flags = ("--output-format", "json", "--python-version", self.version)
            findings = support.run("check", *flags, cwd=folder).json()["findings"]
        said = {Path(f["path"]).stem: f["raises"] for f in findings if f["level"] == "error"}
        for name, code in samples.items():
            with self.subTest(code):
                self.assertEqual(name in said, bool(seen[name]), seen[name])
                if seen[name]:
                    self.assertTrue(is_foretold(said[name], [seen[name]]), (said[name], seen[name]))


class OldPython(Comparison, unittest.TestCase):
    version = "3.10"


class NewPython(Comparison, unittest.TestCase):
    version = "3.14"
