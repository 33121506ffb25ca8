"""The projects and the C program in examples/."""

import subprocess

from support import BINARY, ROOT, ProjectTest, run


def list_findings(folder):
    program = BINARY.parent / "examples" / "list_findings"
    return subprocess.run([program, folder], cwd=ROOT, capture_output=True, text=True, check=False)


class Examples(ProjectTest):
    def test_the_faulty_project_has_its_three_faults(self):
        result = run("check", "examples/faulty", "--output-format", "json")
        breaks = {finding["attribute"]: finding["breaks"] for finding in result.json()["findings"]}
        self.assertEqual((result.status, set(breaks)), (1, {"config", "activate", "conv.weight"}))
        self.assertIn("alias", breaks["activate"])

    def test_the_cured_project_has_none(self):
        result = run("check", "examples/cured", "--quiet")
        self.assertEqual((result.status, result.stdout, result.stderr), (0, "", ""))

    def test_the_c_program(self):
        faulty = list_findings("examples/faulty")
        self.assertEqual(faulty.returncode, 1, faulty.stderr)
        self.assertRegex(faulty.stdout, r"\Aspeech/factory.py:8: error: .* \[stored-module\]\n")
        self.assertTrue(faulty.stdout.endswith("\n3 findings in 5 files\n"))
        self.assertEqual(list_findings("examples/cured").stdout, "0 findings in 5 files\n")
        missing = list_findings("examples/missing")
        self.assertEqual(missing.returncode, 2)
        self.assertIn("no such folder", missing.stderr)
