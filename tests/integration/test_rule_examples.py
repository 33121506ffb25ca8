"""Under a real PyTorch, each page's bad example fails as the page says, and its cure works."""

import json

from compare_values import HERE, is_foretold
from rule_pages import PAGES, write_examples
from support import ProjectTest
from tools import TORCH_VERSIONS, execute, kit, torch_python

# Both an accelerator's words and those of the meta device are on the page; the tool has the first.
NEEDS_A_GPU = "RuntimeError: Expected all tensors"
LIGHTNING_PAGES = [page for page in PAGES if "import lightning" in page.text]
PLAIN_PAGES = [page for page in PAGES if page not in LIGHTNING_PAGES]


class Examples(ProjectTest):
    def compare(self, version, python=None, pages=PLAIN_PAGES):
        project = self.project()
        write_examples(project, pages)
        done = execute(
            python or torch_python(version), "-B", HERE / "run_programs.py", project.root
        )
        seen = json.loads(done.stdout)
        findings = project.findings("--torch-version", version, "--min-level", "warning")
        foretold = {finding["path"]: finding["raises"] for finding in findings}
        for page in pages:
            bad, cured = page.examples
            with self.subTest(page.rule):
                self.assertEqual(seen[cured], "works")
                if bad in foretold:
                    self.assertTrue(
                        any(is_foretold(e, [seen[bad]]) for e in page.errors), seen[bad]
                    )
                else:
                    self.assertEqual(seen[bad], "works")
        return seen, foretold

    def test_newest_torch(self):
        seen, foretold = self.compare(TORCH_VERSIONS[0])
        # This file is refused before the call is reached whose error the tool quotes.
        del foretold["uncalled_method_bad.py"]
        for name, raises in foretold.items():
            if raises and not raises.startswith(NEEDS_A_GPU):
                with self.subTest(name):
                    self.assertTrue(is_foretold(raises, [seen[name]]), (raises, seen[name]))

    def test_old_torch(self):
        self.compare(TORCH_VERSIONS[1])

    def test_lightning(self):
        self.compare("2.10", kit("projects") / "bin/python", LIGHTNING_PAGES)
