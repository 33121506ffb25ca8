"""The shortcuts cost no finding where names are hard to follow. test_one_verdict has the cases."""

from support import ProjectTest, run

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


class Shortcuts(ProjectTest):
    maxDiff = None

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
        files = {"zoo/__init__.py": ""}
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
        folder = self.project({"actor.py": ACTOR}).root
        fast = findings(folder)
        self.assertEqual([each["attribute"] for each in fast], ["sampler.distribution.loc"])
        self.assertEqual(fast, findings(folder, "--eager"))

    def test_a_named_file_is_followed_through_a_registry(self):
        files = {f"idle{number}.py": "" for number in range(10)} | {
            "zoo/__init__.py": "from . import acts\n",
            "zoo/registry.py": (
                "TABLE = {}\ndef build(name): return TABLE[name]()\n"
                "def register(f):\n  TABLE[f.__name__] = f\n  return f\n"
            ),
            "zoo/acts.py": (
                "from .registry import register\n@register\ndef swish(): return lambda x: x\n"
            ),
            "zoo/net.py": (
                "import torch\nfrom . import registry\nclass Net(torch.nn.Module):\n"
                "  def __init__(self): self.f = registry.build('swish')\n"
            ),
        }
        folder = self.project(files).root
        self.assertEqual([each["attribute"] for each in findings(folder, "zoo/acts.py")], ["f"])

    def test_a_users_pattern_with_structure_finds_what_an_eager_run_finds(self):
        rule = (
            "((call function: (attribute attribute: (identifier) @name)) @origin\n"
            ' (#eq? @name "connect") (#set! breaks "pickle"))'
        )
        net = "import torch\nclass Net(torch.nn.Module):\n  def __init__(self, a): self.f = {}\n"
        files = {"a.py": net.format("a.connect()"), "b.py": net.format("lambda: 0")}
        folder = self.project({**files, "rules/link.scm": rule}).root
        fast = findings(folder, "--queries=rules")
        self.assertEqual([each["rule"] for each in fast], ["link", "local-function"])
        self.assertEqual(fast, findings(folder, "--queries=rules", "--eager"))

    def test_code_that_reaches_no_model_is_not_examined(self):
        too_deep = "".join(f"def f{n}(x): return f{n + 1}(x)\n" for n in range(100))
        self.assertEqual(self.project({"a.py": too_deep}).report()["problems"], [])
        self.assertTrue(self.project({"a.py": "import torch\n" + too_deep}).report()["problems"])
