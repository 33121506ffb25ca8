"""Each value that the queries list really fails as the tool says, and its harmless kin do not."""

import re
import unittest

from compare_values import HERE, differences
from rule_pages import QUERIES
from tools import torch_python

# Making an optimizer imports this, which takes seconds and would be done anew in each child.
SLOW_IMPORTS = ("torch._dynamo",)
RULES_WITH_LISTS = (
    "concurrency-primitive open-resource stored-generator torch-generator unpicklable-callable "
    "unpicklable-object weak-reference weights-only-load"
)
# The samples spell the first as calls, subscripts or iter(), and the recorded cases have the rest.
SHOWN_ELSEWHERE = {
    "__call__",
    "__get__",
    "__getitem__",
    "__iter__",
    "MethodType",
    "add_safe_globals",
    "safe_globals",
    # The programs in tests/projects save the first, and the second derives from it.
    "TrainingArguments",
    "Seq2SeqTrainingArguments",
    # These need a GPU. They give a torch.cuda.Stream, which derives from torch.Stream.
    "current_stream",
    "default_stream",
}


class Lists(unittest.TestCase):
    def test_every_listed_name_has_a_sample(self):
        samples = " ".join(path.read_text() for path in (HERE / "values").glob("*.txt"))
        samples += (HERE / "test_python_versions.py").read_text()
        known = {*re.findall(r"\w+", samples), *SHOWN_ELSEWHERE}
        for rule in RULES_WITH_LISTS.split():
            lists = re.findall(
                r"#(?:calls|resolves-to)\?[^)]*", (QUERIES / f"{rule}.scm").read_text()
            )
            names = re.findall(r'(\w+)"', " ".join(lists))
            self.assertTrue(names, rule)
            self.assertEqual(set(names) - known, set(), rule)


class Comparisons:
    version = None

    def assert_agrees(self, name, preloaded=()):
        path = HERE / "values" / name
        wrong = differences(torch_python(self.version), self.version, path, preloaded)
        self.assertFalse(wrong, "\n".join(f"{code}: {how}" for code, how in wrong.items()))

    def test_the_standard_library(self):
        self.assert_agrees("standard.txt")

    def test_pytorch(self):
        self.assert_agrees("pytorch.txt", SLOW_IMPORTS)

    def test_checkpoints(self):
        self.assert_agrees("checkpoint.txt", SLOW_IMPORTS)


class NewestTorch(Comparisons, unittest.TestCase):
    version = "2.14"


class OldTorch(Comparisons, unittest.TestCase):
    version = "2.3"
