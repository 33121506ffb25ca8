"""`pickleproof.why` without PyTorch. Its twin in tests/integration compares it with PyTorch."""

import os
import queue
import sys
import threading
import unittest

from support import ROOT, ProjectTest

sys.path.insert(0, str(ROOT / "analyzer/python"))

from pickleproof import why

OPERATIONS = ("deepcopy", "pickle", "send")


class Box:
    def __init__(self, **fields):
        vars(self).update(fields)


class Careless(Box):
    def __getstate__(self):
        del self.lock
        self.inner.items.clear()
        return vars(self)


class Hostile:
    def __getattribute__(self, name):
        raise SystemExit

    def __repr__(self):
        raise SystemExit

    __eq__ = __hash__ = __bool__ = __len__ = __repr__


class Endless:
    def __reduce__(self):
        return Endless, (Endless(), Endless())


class Remover(Box):
    def __reduce__(self):
        return os.remove, (self.path,)


class Owner(Box):
    def __del__(self):
        os.remove(self.path)


class Single(Box):
    only = None

    def __new__(cls, **_fields):
        cls.only = cls.only or super().__new__(cls)
        return cls.only


def paths(value, operation="pickle"):
    return [culprit.path for culprit in why(value, operation)]


class Answers(unittest.TestCase):
    def test_every_culprit_has_its_path_its_origin_and_its_rule(self):
        value = Box(parts=[1, {"act": lambda: 0}], jobs=queue.Queue(), library=os)
        line = sys._getframe().f_lineno - 1
        culprits = why(value, "pickle", name="net")
        found = {culprit.path: culprit.rule for culprit in culprits}
        expected = {
            "net.parts[1]['act']": "local-function",
            "net.jobs": "concurrency-primitive",
            "net.library": "stored-module",
        }
        self.assertEqual(found, expected)
        self.assertRegex(culprits[0].origin, rf"test_why.py:{line}$")
        self.assertEqual(paths(value, "deepcopy"), ["value.jobs", "value.library"])

    def test_it_is_a_list_that_reads_well(self):
        self.assertEqual(why([1], "send"), [])
        self.assertEqual(str(why([1], "deepcopy")), "`value` can be deep-copied.")
        culprits = why({"<b>": os}, "deepcopy")
        self.assertEqual(
            str(culprits),
            "`value` cannot be deep-copied: 1 culprit.\n\n"
            "value['<b>']: the module `os`\n"
            "    raises TypeError: cannot pickle 'module' object\n"
            "    cure: pickleproof explain stored-module",
        )
        self.assertIn("&lt;b&gt;", culprits._repr_html_())
        self.assertNotIn("<b>", culprits._repr_html_())

    def test_an_unknown_operation_is_refused(self):
        with self.assertRaisesRegex(ValueError, "'deepcopy', 'pickle'"):
            why(1, "copy")


class AwkwardObjects(ProjectTest):
    def test_cycles_end(self):
        value = Box(lock=threading.Lock())
        value.again = ([value], value.__init__)
        for operation in OPERATIONS:
            self.assertEqual(paths(value, operation), ["value.lock"])

    def test_deep_nesting_is_a_culprit_and_hides_none(self):
        nested = [os]
        for _ in range(30_000):
            nested = [nested]
        found = paths(Box(history=nested), "deepcopy")
        self.assertEqual(found, ["value.history", "value.history" + "[0]" * 30_001])

    def test_hostile_objects_are_culprits(self):
        for operation in OPERATIONS:
            self.assertEqual(paths([Hostile(), os], operation), ["value[0]", "value[1]"])
            self.assertEqual(paths([Endless(), os], operation), ["value[0]", "value[1]"])

    def test_what_a_hook_changes_is_put_back(self):
        lock = threading.Lock()
        value = Careless(lock=lock, inner=Box(items=[os]))
        self.assertEqual(paths(value), [])
        self.assertEqual((list(vars(value)), value.lock), (["lock", "inner"], lock))
        self.assertEqual(value.inner.items, [os])

    def test_a_singleton_keeps_its_own_parts(self):
        items = [1]
        self.assertEqual(paths(Single(items=items), "deepcopy"), [])
        self.assertIs(Single.only.items, items)

    def test_no_copy_removes_the_originals_file(self):
        path = self.project({"data": ""}).root / "data"
        value = [Remover(path=str(path)), Owner(path=str(path))]
        for operation in OPERATIONS:
            self.assertEqual(paths(value, operation), [])
        self.assertTrue(path.exists())
        del value
