"""Projects as they are laid out: which files are found, and where imports lead."""

import random
import shutil
import subprocess
import unittest

from support import ProjectTest, environment, places

NET = """
    from torch import nn

    class Net(nn.Module):
        def __init__(self, config=None):
            super().__init__()
            self.config = config
"""


def factory(module):
    return f"import os\nfrom {module} import Net\ndef build():\n    return Net(os)\n"


class Imports(ProjectTest):
    def test_a_fault_is_followed_in_each_layout_from_anywhere(self):
        # The file with the class, the file that builds it, the name between them, and the rest.
        layouts = [
            ("src/k/net.py", "tests/build.py", "k.net", ["src/k/__init__.py"]),
            ("space/deep/net.py", "tools/build.py", "space.deep.net", []),
            ("runs/a/net.py", "runs/a/build.py", "net", ["net.py"]),
            ("k/net.py", "k/build.py", "net", ["k/__init__.py"]),
            ("k/net.py", "k/sub/build.py", "..net", ["k/__init__.py"]),
            ("a/src/k/net.py", "b/j/build.py", "k.net", ["a/setup.py", "a/src/k/__init__.py"]),
        ]
        for net, builder, module, others in layouts:
            with self.subTest(net=net, builder=builder):
                empty = dict.fromkeys([".git/HEAD", *others], "")
                project = self.project({net: NET, builder: factory(module), **empty})
                wanted = [f"{builder}:4 stored-module"]
                self.assertEqual(places(project.findings()), wanted)
                self.assertEqual(places(project.findings(net)), wanted)
                self.assertEqual(places(project.findings(project.root / builder)), wanted)
                inside = project.findings(cwd=builder.rpartition("/")[0])
                self.assertEqual(places(inside), ["build.py:4 stored-module"])
                outside = self.project().findings(project.root / builder)
                self.assertEqual([finding["class"] for finding in outside], ["Net"])

    def test_a_cycle_of_imports_ends(self):
        project = self.project(
            {
                "a.py": "from b import *\nfrom b import Net\n",
                "b.py": "from a import *\nfrom net import Net\n",
                "net.py": NET,
                "build.py": factory("a"),
            }
        )
        self.assertEqual(places(project.findings()), ["build.py:4 stored-module"])


@unittest.skipUnless(shutil.which("git"), "git is the judge")
class Gitignore(ProjectTest):
    FOLDERS = ("", "a/", "b/", "a/b/", "a/ab/", "b/a/b/", "a b/")
    NAMES = ("a.py", "b.py", "ab.py", "#a.py", "!a.py", "[a].py", "1.ipynb")
    PARTS = (
        *("a", "b", "*", "**", "?", "a*", "*b", "a b", "a\\ b", "**b", "[a-b]", "[!a]*", "[a"),
        *("*.py", "a.py", "?.py", "\\#a.py", "#a.py", "\\!a.py", "\\[a].py", "[[:digit:]].*"),
    )

    def random_rules(self, rng):
        return "".join(
            rng.choice(["", "", "!"])
            + rng.choice(["", "", "/"])
            + "/".join(rng.choices(self.PARTS, k=rng.choice([1, 1, 2, 3])))
            + rng.choice(["", "", "/", " "])
            + rng.choice(["\n", "\r\n"])
            for _ in range(rng.randrange(5))
        )

    def test_the_walk_agrees_with_git(self):
        rng = random.Random(5)
        trees = [f"t{number}/" for number in range(40)]
        files = [t + folder + name for t in trees for folder in self.FOLDERS for name in self.NAMES]
        project = self.project(dict.fromkeys(files, ""))
        home = self.project({".config/git/ignore": "t1*/**/b.py\n"}).root
        variables = {"HOME": str(home), "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "1"}
        options = {"cwd": project.root, "env": environment(variables), "text": True}
        subprocess.run(["git", "init", "-q"], check=True, **options)
        project.write({".git/info/exclude": "!/t11/b.py\nt2?/a/ab/\n"})
        for tree in trees:
            for folder in ("", "a/", "b/a/"):
                project.write({f"{tree}{folder}.gitignore": self.random_rules(rng).encode()})

        command = ["git", "check-ignore", "-z", "--stdin"]
        said = subprocess.run(
            command, input="\0".join(files), capture_output=True, check=True, **options
        )
        kept = sorted(set(files) - set(said.stdout.split("\0")))
        self.assertTrue(len(files) / 4 < len(kept) < len(files) * 0.9)
        self.assertEqual(project.check("--show-files", env=variables).stdout.splitlines(), kept)
        below = project.check("--show-files", *trees, env=variables).stdout.splitlines()
        self.assertEqual(below, kept)
