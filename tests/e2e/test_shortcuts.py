"""The shortcuts cost no finding: every way of running agrees with one that evaluates everything."""

import ast
import shutil

from support import ROOT, ProjectTest, run

# Below 256 KB a project is evaluated whole anyway.
PADDING = {f"padding/file_{number}.py": "# nothing here\n" * 1000 for number in range(20)}
CASES = ROOT / "tests" / "cases"
FAMILIES = sorted(folder.name for folder in CASES.iterdir() if folder.is_dir())
DRIVERS = ("build", "sample", "main")
ACTOR = """
import torch.nn as nn
from torch.distributions import Normal

class Gaussian:
    def center(self, mean):
        self.distribution = Normal(mean, 1.0)
    def draw_around(self, mean):
        self.center(mean)
        return self.distribution.rsample()

class Actor(nn.Module):
    def __init__(self):
        super().__init__()
        self.mean = nn.Linear(4, 2)
        self.sampler = Gaussian()
    def forward(self, state):
        return self.sampler.draw_around(self.mean(state))
"""


def findings(folder, *arguments):
    return run("check", "--output-format", "json", *arguments, cwd=folder).json()["findings"]


def drop_drivers(path):
    """Leaves the definitions of a case, as a library would have them. False if it had no more."""
    module = ast.parse(path.read_text())
    kept = [each for each in module.body if getattr(each, "name", "") not in DRIVERS]
    path.write_text(ast.unparse(ast.Module(kept, [])))
    return len(kept) < len(module.body)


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
                if drop_drivers(folder / "case" / "main.py"):
                    self.assertEqual(findings(folder), findings(folder, "--eager"), "never called")
        self.assertGreater(compared, 0)

    def test_many_classes_of_one_name_each_reach_their_users(self):
        net = (
            "import torch\nclass Net(torch.nn.Module):\n  def __init__(self): self.f = lambda: 0\n"
        )
        ways = (
            ("from zoo.net{} import Net", "Net"),
            ("from zoo.net{} import Net as Other", "Other"),
            ("from zoo.net{} import *", "Net"),
            ("from zoo import net{} as home", "home.Net"),
            ("import zoo.net{}", "zoo.net{}.Net"),
        )
        files = {**PADDING, "zoo/__init__.py": ""}
        for number in range(20):
            statement, name = (text.format(number) for text in ways[number % len(ways)])
            files[f"zoo/net{number}.py"] = net
            files[f"make{number}.py"] = f"{statement}\ndef make(): return {name}()\n"
            files[f"save{number}.py"] = (
                f"import torch\nfrom make{number} import make\ntorch.save(make(), 'a')\n"
            )
        folder = self.project(files).root
        fast = findings(folder)
        self.assertEqual([finding["level"] for finding in fast], ["error"] * 20)
        self.assertEqual(fast, findings(folder, "--eager"))

    def test_a_name_is_found_behind_the_many_star_imports_of_an_index(self):
        files = {f"zoo/part{number}/__init__.py": "from .net import *\n" for number in range(70)}
        files |= {name.replace("__init__", "net"): "" for name in files}
        files["zoo/__init__.py"] = "".join(f"from .part{n} import *\n" for n in range(70))
        files["zoo/part3/net.py"] = ACTOR
        files["copy_it.py"] = (
            "import copy, torch\nfrom zoo import Actor\n"
            "actor = Actor()\nactor(torch.ones(4))\ncopy.deepcopy(actor)\n"
        )
        self.assertEqual([each["level"] for each in findings(self.project(files).root)], ["error"])

    def test_a_registration_is_found_behind_the_many_star_imports_of_an_index(self):
        files = {f"zoo/part{number}.py": "" for number in range(70)}
        stars = ["registry", "acts", *(f"part{number}" for number in range(70))]
        files |= {
            "zoo/__init__.py": "".join(f"from .{name} import *\n" for name in stars),
            "zoo/registry.py": (
                "TABLE = {}\ndef build(name): return TABLE[name]()\n"
                "def register(f):\n  TABLE[f.__name__] = f\n  return f\n"
            ),
            "zoo/acts/__init__.py": "from .swish import swish\n",
            "zoo/acts/swish.py": (
                "from ..registry import register\n@register\ndef swish(): return lambda x: x\n"
            ),
            "net.py": (
                "import torch\nfrom zoo import build\n"
                "class Net(torch.nn.Module):\n  def __init__(self): self.f = build('swish')\n"
            ),
        }
        self.assertEqual([each["attribute"] for each in findings(self.project(files).root)], ["f"])

    def test_a_helper_keeps_a_tensor_of_a_forward_that_nobody_calls(self):
        folder = self.project({**PADDING, "actor.py": ACTOR}).root
        fast = findings(folder)
        self.assertEqual([each["attribute"] for each in fast], ["sampler.distribution.loc"])
        self.assertEqual(fast, findings(folder, "--eager"))


for each in FAMILIES:
    setattr(Shortcuts, f"test_{each}", lambda self, family=each: self.compare(family))
