"""What the tests of building and installing share: a fresh copy of this repository, and a user's
project whose one fault spans two files."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from support import ROOT, ProjectTest
from tools import execute, kit, program

# For tests of a route and not of the program: this compiles several times faster.
QUICK_BUILD = {"CC": "cc", "CFLAGS": "-O0"}
# Keeps the developer's own settings and hooks out of the repositories made here.
PLAIN_GIT = {
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
}

DETECTOR = """
    from torch import nn


    class Detector(nn.Module):
        def __init__(self, config):
            super().__init__()
            self.config = config
"""
FACTORY = """
    import settings
    from detector import Detector


    def build():
        return Detector(config=settings)
"""
FAULTY = {"settings.py": "size = 300\n", "detector.py": DETECTOR, "factory.py": FACTORY}
CURED = {**FAULTY, "factory.py": FACTORY.replace("=settings", "=settings.size")}


def git(folder, *arguments, env=None, status=0):
    return execute("git", *arguments, cwd=folder, env={**PLAIN_GIT, **(env or {})}, status=status)


def start_repository(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Start")


def fresh_checkout(folder):
    """What a clone would hold if the working tree were committed now."""
    listed = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout
    for name in filter(None, listed.split("\0")):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    start_repository(folder)
    return folder


def borrow_dependencies(checkout):
    """Spares the download, where that is not what is tested."""
    shutil.copytree(ROOT / ".deps", checkout / ".deps")


def path_without_build_tools(folder):
    """A PATH with no make and no compiler. It keeps the clients that reach a registry's mirror."""
    folder.mkdir()
    for name in ("node", "npm", "apt-get", "dpkg"):
        (folder / name).symlink_to(program(name))
    return folder


def new_environment(folder):
    """The `bin` folder of a new virtual environment."""
    execute(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def read_yaml(path):
    to_json = "import json, sys, yaml; json.dump(yaml.safe_load(open(sys.argv[1])), sys.stdout)"
    return json.loads(execute(kit("packaging") / "bin/python", "-c", to_json, path).stdout)


class AdoptionTest(ProjectTest):
    """`scratch` and the `checkout` in it last as long as the class."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="pickleproof-")
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name).resolve()
        cls.checkout = fresh_checkout(cls.scratch / "a checkout")

    def assert_works(self, installed):
        """The program is native, has its rules inside it, and needs nothing on the PATH."""
        self.assertNotEqual(Path(installed).read_bytes()[:2], b"#!")
        command = (installed, "check", "--output-format", "concise")
        faulty = execute(*command, cwd=self.project(FAULTY).root, env={"PATH": ""}, status=1)
        self.assertRegex(faulty.stdout, r"factory\.py:6:.*stored-module")
        execute(*command, cwd=self.project(CURED).root, env={"PATH": ""})
