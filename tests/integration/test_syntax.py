"""The outline, the lowered trees and the syntax errors agree with CPython's, on real code."""

import json
from functools import cache
from pathlib import Path

from support import BINARY, ROOT, ProjectTest
from tools import execute, torch_python

COMPARE = ROOT / "tests/integration/compare_syntax.py"
DUMP_UNIT = BINARY.parent / "tests/integration/dump_unit"
# With a rule of the user's, files are parsed whole. This one matches nothing.
WHOLE_FILES = {"whole.scm": '((exec_statement) @finding (#set! message "m"))'}


@cache
def folder_of(package):
    script = f"import importlib.util as u; print(u.find_spec({package!r}).origin)"
    return Path(execute(torch_python(), "-c", script).stdout.strip()).parent


def compare(mode, folder, *flags):
    done = execute(torch_python(), "-B", COMPARE, mode, DUMP_UNIT, folder, *map(str, flags))
    return json.loads(done.stdout)


class Trees(ProjectTest):
    def assert_equal_trees(self, folder, least, *flags):
        result = compare("trees", folder, *flags)
        self.assertEqual(result["differences"], {})
        self.assertGreater(result["files"], least)

    def test_the_standard_library(self):
        self.assert_equal_trees(folder_of("json").parent, 500)

    def test_torch_piece_by_piece(self):
        self.assert_equal_trees(folder_of("torch"), 300, "--every", 5)

    def test_torch_in_whole_files(self):
        rules = self.project(WHOLE_FILES).root
        self.assert_equal_trees(folder_of("torch"), 100, "--every", 13, "--rules", rules)

    def test_a_difference_is_noticed(self):
        # CPython folds the micro sign into the Greek letter, and the analyzer does not.
        folder = self.project({"micro.py": "\u00b5 = 1\n"}).root
        self.assertEqual(list(compare("trees", folder)["differences"]), ["micro.py"])


class Errors(ProjectTest):
    def test_damage_is_found_without_false_reports(self):
        result = compare("errors", folder_of("json").parent, "--every", 4)
        self.assertEqual(result["false_reports"], [])
        self.assertGreater(result["broken"], 200)
        self.assertGreater(result["caught"], 0.98 * result["broken"], result["missed"])
