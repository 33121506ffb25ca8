"""What must not matter: the cases, rewritten at random, give the findings that they gave before.

PROPERTY_SEED=N tries other rewritings than the usual ones.
"""

import ast
import functools
import os
import random
import unittest

import rewrites
from support import IS_SANITIZED, ROOT, ProjectTest

SEED = os.environ.get("PROPERTY_SEED", "1")
CASES = ROOT / "tests" / "cases"
FAMILIES = sorted(path.name for path in CASES.iterdir() if path.is_dir())
COMPARED = ("rule", "level", "class", "attribute", "breaks", "raises")


def sources(family):
    """A family is checked as one project, since a run for each case would take too long."""
    folder = CASES / family
    paths = sorted(folder.rglob("*.py"))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


@functools.cache
def statements(source):
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]


def statement_at(files, place):
    """The path, and the number of the innermost statement there, which no rewriting changes."""
    around = [
        number
        for number, node in enumerate(statements(files[place["path"]]))
        if min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        <= place["line"]
        <= node.end_lineno
    ]
    return place["path"], around[-1]


@unittest.skipIf(IS_SANITIZED, "only without sanitizers, under which the cases run once")
class PropertyTest(ProjectTest):
    originals = {}

    def essence(self, files):
        report = self.project(files).report()
        self.assertEqual(report["problems"], [])
        return sorted(
            f"{statement_at(files, finding)} {[finding[field] for field in COMPARED]}"
            for finding in report["findings"]
        )

    def assert_changes_nothing(self, *steps):
        changed = found = 0
        for family in FAMILIES:
            before = sources(family)
            after = dict(before)
            for name in after:
                chance = random.Random(f"{SEED} {name}")
                for step in steps:
                    after[name] = step(after[name], chance)
            if family not in self.originals:
                self.originals[family] = self.essence(before)
            expected = self.originals[family]
            with self.subTest(family):
                self.assertEqual(self.essence(after), expected)
            changed += after != before
            found += len(expected)
        self.assertEqual(changed, len(FAMILIES))
        self.assertGreater(found, 100)


class Layout(PropertyTest):
    def test_unparsing(self):
        self.assert_changes_nothing(rewrites.unparse)

    def test_other_indentation(self):
        self.assert_changes_nothing(rewrites.reindent)

    def test_tabs(self):
        self.assert_changes_nothing(rewrites.indent_with_tabs)

    def test_blanks_and_broken_lines(self):
        self.assert_changes_nothing(rewrites.break_lines)

    def test_line_ends(self):
        self.assert_changes_nothing(rewrites.change_line_ends)

    def test_comments(self):
        self.assert_changes_nothing(rewrites.add_comments)


class NamesAndOrder(PropertyTest):
    def test_renamed_locals(self):
        self.assert_changes_nothing(rewrites.rename_locals)

    def test_reordered_keyword_arguments(self):
        self.assert_changes_nothing(rewrites.reorder_keywords)

    def test_all_at_once(self):
        self.assert_changes_nothing(
            rewrites.rename_locals,
            rewrites.reorder_keywords,
            rewrites.break_lines,
            rewrites.reindent,
            rewrites.add_comments,
            rewrites.change_line_ends,
        )

    def test_reordered_arguments_of_the_command(self):
        chance = random.Random(SEED)
        for family in FAMILIES:
            files = sources(family)
            project = self.project(files)
            arguments = [*files, f"--threads={chance.randint(1, 4)}", "--torch-version=2.14"]
            chance.shuffle(arguments)
            with self.subTest(family):
                whole = project.report("--torch-version=2.14")
                self.assertTrue(whole["findings"])
                self.assertEqual(project.report(*arguments), whole)
