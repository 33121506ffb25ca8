"""The shortcuts cost no finding: every way of running agrees with one that evaluates everything."""

import shutil

from support import ROOT, ProjectTest, run

# Below 256 KB a project is evaluated whole anyway.
PADDING = {f"padding/file_{number}.py": "# nothing here\n" * 1000 for number in range(20)}
CASES = ROOT / "tests" / "cases"
FAMILIES = sorted(folder.name for folder in CASES.iterdir() if folder.is_dir())


def findings(folder, *arguments):
    return run("check", "--output-format", "json", *arguments, cwd=folder).json()["findings"]


class Shortcuts(ProjectTest):
    maxDiff = None

    def each_case(self, family):
        """Yields a padded project for each case, with the case's files in it."""
        folder = self.project({**PADDING, "pickleproof.toml": ""}).root
        for case in sorted((CASES / family).iterdir()):
            if case.is_dir():
                shutil.copytree(case, folder / "case")
            else:
                (folder / "case").mkdir()
                shutil.copy(case, folder / "case" / "main.py")
            yield case.name, folder
            shutil.rmtree(folder / "case")

    def compare(self, family):
        compared = 0
        for name, folder in self.each_case(family):
            with self.subTest(name):
                eager = findings(folder, "--eager")
                compared += len(eager)
                self.assertEqual(findings(folder), eager, "the whole project")
                self.assertEqual(findings(folder, "case"), eager, "the case's files, named")
        self.assertGreater(compared, 0)


for each in FAMILIES:
    setattr(Shortcuts, f"test_{each}", lambda self, family=each: self.compare(family))
