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


@unittest.skipUnless(shutil.which("git"), "git is the judge")
class TrackedFiles(ProjectTest):
    TRACKED = ("data-set/a.py", "gen_a.py", "pkg/data/deep/é.ipynb", "pkg/data/net.py")
    UNTRACKED = ("data/a.py", "gen_a.py.py", "pkg/data/deep/b.py", "pkg/data/new.py")

    def git(self, folder, *arguments):
        variables = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": "/dev/null"}
        command = ["git", "-c", "user.name=test", "-c", "user.email=test", *arguments]
        options = {"cwd": folder, "env": environment(variables), "encoding": "utf-8"}
        return subprocess.run(command, check=True, capture_output=True, **options).stdout

    def repository(self, *options):
        project = self.project(dict.fromkeys(self.TRACKED + self.UNTRACKED, ""))
        project.write({".gitignore": "data*/\ngen_*\n", f"data/{'x' * 200}.txt": ""})
        self.git(project.root, "init", "-q", *options)
        self.git(project.root, "add", "-f", ".gitignore", "data/*.txt", *self.TRACKED)
        self.git(project.root, "commit", "-qm", "Start")
        return project

    def shown(self, project, *paths):
        return tuple(project.check("--show-files", *paths).stdout.splitlines())

    def test_they_are_not_ignored_in_any_format_of_the_index(self):
        for hashes in ("sha1", "sha256"):
            project = self.repository(f"--object-format={hashes}")
            for version in (2, 3, 4):
                if version == 3:  # only an entry with extended flags needs it
                    self.git(project.root, "update-index", "--skip-worktree", "gen_a.py")
                self.git(project.root, "update-index", f"--index-version={version}")
                self.assertEqual((project.root / ".git/index").read_bytes()[7], version)
                ignored = self.git(project.root, "check-ignore", *self.TRACKED, *self.UNTRACKED)
                self.assertEqual(tuple(ignored.splitlines()), self.UNTRACKED)
                self.assertEqual(self.shown(project), self.TRACKED)
                self.assertEqual(self.shown(project, "pkg"), self.TRACKED[2:])

    def test_a_further_work_tree_has_its_own_index(self):
        project = self.repository()
        self.git(project.root, "worktree", "add", "-q", "other")
        self.git(project.root / "other", "rm", "-q", "--cached", "gen_a.py")
        expected = tuple(f"other/{path}" for path in self.TRACKED if path != "gen_a.py")
        self.assertEqual(self.shown(project, "other"), expected)

    def test_a_submodule_is_tracked(self):
        project = self.repository()
        self.git(project.root, "clone", "-q", ".", "data/inner")
        self.git(project.root, "add", "-f", "data/inner")
        self.assertIn("data/inner/gen_a.py", self.shown(project))
        self.assertNotIn("data/a.py", self.shown(project))

    def test_an_ignore_file_that_is_not_gits_hides_them(self):
        project = self.repository()
        project.write({".ignore": "deep/\ngen_a.py\n"})
        self.assertEqual(self.shown(project), ("data-set/a.py", "pkg/data/net.py"))

    def test_a_damaged_or_split_index_tracks_nothing(self):
        project = self.repository()
        project.write({"train.py": ""})
        index = project.root / ".git/index"
        whole = index.read_bytes()
        cuts = [whole[:length] for length in (0, 6, 12, 40, 78, 200, len(whole) - 1)]
        for damaged in (*cuts, whole[:8] + b"\xff" * 4 + whole[12:]):
            index.write_bytes(damaged)
            self.assertEqual(self.shown(project), ("train.py",))
        index.write_bytes(whole)
        self.git(project.root, "update-index", "--split-index")
        self.assertEqual(self.shown(project), ("train.py",))
