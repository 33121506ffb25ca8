"""`pickleproof explain`, given an exception."""

import functools
import json
import re
import shlex

from support import ROOT, ProjectTest, run

TRACEBACK = """Traceback (most recent call last):
  File "/usr/lib/python3.12/{file}", line 151, in {function}
    rv = reductor(4)
\x1b[0;31m{exception}\x1b[0m
"""


def selected(result):
    command = re.search(r"--select (\S+)", result.stdout)
    return command[1].split(",") if command else []


@functools.cache
def rules_for(text):
    return selected(run("explain", "-", stdin=text))


class Wordings(ProjectTest):
    def test_the_closest_rule_is_first_under_any_python(self):
        texts = {
            "stored-module": ["cannot pickle 'module' object", "can't pickle module objects"],
            "open-resource": [
                "TypeError: cannot serialize '_io.TextIOWrapper' object",
                "TypeError: cannot pickle 'BufferedReader' instances",
            ],
            "local-function": [
                "AttributeError: Can't pickle local object 'main.<locals>.collate'",
                "Can't get local object 'Net.__init__.<locals>.<lambda>'",
                "Can't pickle local object <function Net.__init__.<locals>.<lambda> at 0x7f00>",
                "Can't pickle <function <lambda> at 0x7f00>: it's not found as __main__.<lambda>",
            ],
            "local-class": ["Can't pickle local object <class '__main__.make.<locals>.Net'>"],
            "dict-view": ["cannot pickle 'odict_values' object"],
            "torch-generator": ["can't pickle torch._C.Generator objects"],
            "non-leaf-tensor": ["Only Tensors created\n  explicitly", "Cowardly refusing"],
            "weights-only-load": ["UnpicklingError", "Unsupported global: GLOBAL a.B was not an"],
        }
        for rule, wordings in texts.items():
            for text in wordings:
                self.assertEqual(rules_for(text)[:1], [rule], text)

    def test_a_general_text_gives_way(self):
        self.assertEqual(rules_for("cannot pickle 'generator' object"), ["stored-generator"])

    def test_other_exceptions_have_no_rule(self):
        for text in ("ZeroDivisionError: division by zero", "CUDA out of memory."):
            result = run("explain", "-", stdin=text)
            self.assertEqual((result.status, result.stdout), (2, ""))
            self.assertIn("no rule foretells", result.stderr)

    def test_a_traceback_shows_whether_something_was_copied(self):
        exception = "RecursionError: maximum recursion depth exceeded"
        copying = TRACEBACK.format(file="copy.py", function="deepcopy", exception=exception)
        self.assertEqual(rules_for(copying), ["faulty-getattr"])
        self.assertEqual(rules_for(copying.encode("utf-16")), ["faulty-getattr"])
        self.assertEqual(
            rules_for(TRACEBACK.format(file="a.py", function="f", exception=exception)), []
        )

    def test_a_users_rule_takes_part(self):
        query = '((call) @finding (#set! message "No.") (#set! raises "OSError: the {} is full"))'
        project = self.project({"lint/full-disk.scm": query})
        result = project.run(
            "explain", "--queries", "lint", "OSError:", "the", "disk", "is", "full"
        )
        self.assertEqual(selected(result), ["full-disk"])

    def test_the_command_shows_those_findings_whatever_the_settings_hide(self):
        code = """
            import math, threading, torch
            class Net(torch.nn.Module):
                def __init__(self, debug=False):
                    super().__init__()
                    self.lock = threading.Lock()
                    if debug:
                        self.math = math
        """
        settings = 'min-level = "error"\nignore = ["stored-module"]\nbaseline = "gone.json"\n'
        project = self.project({"net.py": code, "pickleproof.toml": settings})
        said = project.run("explain", "cannot pickle 'module' object").stdout
        arguments = shlex.split(re.search(r"pickleproof check (.*)", said)[1])
        found = [(it["rule"], it["level"]) for it in project.findings(*arguments)]
        self.assertEqual(found, [("stored-module", "note")])


class RecordedCases(ProjectTest):
    def test_each_exception_that_pytorch_raised_leads_to_the_rule_that_finds_it(self):
        observed = json.loads((ROOT / "tests/cases/observed.json").read_text())
        rules = {}
        for finding in run("check", "--output-format=json", "tests/cases").json()["findings"]:
            if finding["raises"]:
                self.assertIn(finding["rule"], rules_for(finding["raises"]), finding["raises"])
                case = "/".join(finding["path"].split("/")[2:4])
                for operation in finding["breaks"]:
                    rules.setdefault((case, operation), set()).add(finding["rule"])
        # The judge's meta device stands in for an accelerator.
        raised = [
            (rules[case, operation], text.replace("device meta", "device cuda:0"))
            for case, versions in observed.items()
            for verdicts in versions.values()
            for operation, text in verdicts.items()
            if text and operation in ("deepcopy", "pickle", "move") and (case, operation) in rules
        ]
        self.assertGreater(len(raised), 300)
        self.assertEqual([text for own, text in raised if own.isdisjoint(rules_for(text))], [])
