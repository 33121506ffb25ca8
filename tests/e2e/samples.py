"""Code and rules for the tests of the command line, the reports and triage.

The rules `risky` and `odd` report each call of a function of that name. They put a finding exactly
where a test wants one, and their wording does not change with that of the built-in rules.
"""

import json

from support import ProjectTest


def rule_for_calls(name, properties=""):
    return (
        f'((call function: (identifier) @name) @finding (#eq? @name "{name}")\n'
        f' (#set! message "`{name}` is called") {properties})\n'
    )


RULES = {
    "pickleproof.toml": 'queries = ["rules"]\n',
    "rules/risky.scm": rule_for_calls("risky", '(#set! breaks "pickle") (#set! help "Do not.")'),
    "rules/odd.scm": rule_for_calls("odd", '(#set! level "note")'),
    "rules/fatal.scm": rule_for_calls("fatal", '(#set! level "error")'),
}

# One fault with its origin, its anchor and its store on three lines of two files.
FACTORY = {
    "settings.py": "width = 3\n",
    "net.py": """
        import torch

        class Net(torch.nn.Module):
            def __init__(self, config):
                super().__init__()
                self.config = config
        """,
    "make.py": """
        import settings
        from net import Net

        def make():
            return Net(config=settings)
        """,
}


def model(*statements):
    """A model whose constructor has these statements, the first of them on line 5."""
    body = "".join(f"        {statement}\n" for statement in statements)
    return (
        "import os, sys, torch\nclass Net(torch.nn.Module):\n"
        f"    def __init__(self):\n        super().__init__()\n{body}"
    )


def notebook(*cells):
    """A notebook as Jupyter writes it: a Markdown cell, and then these code cells."""
    listed = [{"cell_type": "markdown", "metadata": {}, "source": ["# Title"]}]
    listed += [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": cell.splitlines(True)}
        for cell in cells
    ]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4}, indent=1)


class RulesTest(ProjectTest):
    def with_rules(self, files):
        return self.project({**RULES, **files})

    def assert_refused(self, result, *parts):
        """Exit status 2, no report, and one line that holds each of `parts`."""
        self.assertEqual((result.status, result.stdout), (2, ""), result.stderr)
        self.assertRegex(result.stderr, r"\Apickleproof: [^\n]+\n\Z")
        for part in parts:
            self.assertIn(part, result.stderr)
