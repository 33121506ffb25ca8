"""Settings files, and the PyTorch version that a project declares."""

import re

from support import ROOT, ProjectTest, places

MODEL = """
    import os
    from torch import nn

    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.os = os
"""

GENERATOR = MODEL.replace("import os", "import torch").replace("= os", "= torch.Generator()")


class Settings(ProjectTest):
    def test_settings_hold_from_a_subfolder_and_flags_override_them(self):
        project = self.project(
            {
                "pyproject.toml": """
                    [tool.other]
                    table = {
                        from_toml_1_1 = "\\e",
                    }
                    [tool.pickleproof]
                    fail-on = "error"
                    extend-exclude = ["code/old"]
                    per-file-ignores = { "test_*.py" = ["stored-module"] }
                """,
                **dict.fromkeys(["code/net.py", "code/old/net.py", "code/test_net.py"], MODEL),
            }
        )
        self.assertEqual(places(project.findings(cwd="code")), ["net.py:7 stored-module"])
        self.assertEqual(project.check(cwd="code").status, 0)
        self.assertEqual(project.check("--fail-on", "warning").status, 1)
        self.assertEqual(len(project.findings("--isolated")), 3)
        self.assertEqual(len(project.findings("code/old/net.py")), 1)
        self.assertEqual(project.findings("--force-exclude", "code/old/net.py"), [])

    def test_source_roots_and_model_classes_widen_what_is_seen(self):
        project = self.project(
            {
                "far/away/base.py": "from torch import nn\nclass Base(nn.Module): pass\n",
                "a.py": MODEL.replace("torch import nn", "base import Base").replace(
                    "nn.Module", "Base"
                ),
                "b.py": MODEL.replace("from torch", "from acme"),
            }
        )
        self.assertEqual(project.findings(), [])
        settings = 'source-roots = ["far/away"]\nmodel-classes = ["acme.nn.Module"]\n'
        project.write({"pickleproof.toml": settings})
        self.assertEqual(
            places(project.findings()), ["a.py:7 stored-module", "b.py:7 stored-module"]
        )

    def test_a_misspelling_names_its_line_and_the_nearest_name(self):
        for setting, nearest in [
            ('min-levl = "note"', "min-level"),
            ('ignore = ["stored-modul"]', "stored-module"),
            ('operations = ["deep-copy"]', "deepcopy"),
        ]:
            result = self.project({"pyproject.toml": f"[tool.pickleproof]\n{setting}\n"}).check()
            self.assertEqual((result.status, result.stdout), (2, ""))
            self.assertRegex(result.stderr, rf"\A.*pyproject.toml:2: .*mean `{nearest}`.*\n\Z")

    def test_the_manuals_example_is_valid(self):
        page = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
        example = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
        project = self.project({"pyproject.toml": example, "net.py": MODEL, "tests/a.py": MODEL})
        self.assertEqual(places(project.findings()), ["net.py:7 stored-module"])


class TorchVersion(ProjectTest):
    def test_a_fault_of_any_declared_version_counts(self):
        project = self.project({"net.py": GENERATOR})
        for requirement, status in [("torch==2.3.1", 1), ("torch>=2.1", 1), ("torch>=2.4", 0)]:
            project.write({"requirements.txt": requirement})
            self.assertEqual(project.check("--operations", "deepcopy").status, status, requirement)

    def test_the_report_says_where_the_version_came_from(self):
        project = self.project(
            {"net.py": MODEL, "requirements.txt": "torch==2.2.0\r\n".encode("utf-16")}
        )
        self.assertEqual(project.report()["torch_version"], "2.2")
        result = project.check()
        self.assertIn("from requirements.txt", result.stdout + result.stderr)
        self.assertEqual(project.report("--torch-version", "2.10")["torch_version"], "2.10")
