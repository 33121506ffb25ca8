"""Installed packages, with environments that are made of a few files."""

import os
import textwrap

from support import places
from test_server import ServerTest, marks

SITE = ".venv/lib/python3.12/site-packages"
NETS = """
    import torch


    class Body(torch.nn.Module):
        def __init__(self, gated=True, act=None):
            super().__init__()
            self.act = act
            self.linear = torch.nn.Linear(2, 2)
            if gated:
                self.gate = lambda x: x
"""
ZOO = {"zoo/__init__.py": "from .nets import Body\n", "zoo/nets.py": NETS}
SAVE = "torch.save(Net(), 'net.pt')"


def below(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def program(value="zoo.Body()", use=SAVE):
    """The value is stored on line 5, and the use is on line 6."""
    return (
        "import copy, torch, zoo\nclass Net(torch.nn.Module):\n    def __init__(self):\n"
        f"        super().__init__()\n        self.body = {value}\n{use}\n"
    )


def verdicts(findings):
    return [f"{each['path']}:{each['line']} {each['level']}" for each in findings]


class InstalledTest(ServerTest):
    def with_zoo(self, train=None, package=ZOO, **files):
        return self.project({**below(SITE, package), "train.py": train or program(), **files})

    def assert_found(self, project, *arguments, **options):
        self.assertEqual(verdicts(project.findings(*arguments, **options)), ["train.py:5 error"])


class Findings(InstalledTest):
    def test_one_stands_on_the_users_line_and_leads_into_the_package(self):
        report = self.with_zoo().report()
        [finding] = report["findings"]
        self.assertEqual(verdicts([finding]), ["train.py:5 error"])
        self.assertEqual(finding["attribute"], "body.gate")
        steps = [f"{step['path']}:{step['line']}" for step in finding["trace"]]
        self.assertEqual((steps[0], steps[-1]), (f"{SITE}/zoo/nets.py:10", "train.py:6"))
        self.assertIn("Save `state_dict()`", finding["help"])
        self.assertEqual(report["files_checked"], 1)

    def test_it_is_an_alarm_only_for_what_the_project_does(self):
        for use in ("torch.save(Net().state_dict(), 'a')", "copy.deepcopy(Net())", ""):
            findings = self.with_zoo(program(use=use)).findings()
            self.assertEqual(verdicts(findings), ["train.py:5 note"], use)

    def test_arguments_decide_it(self):
        self.assertEqual(self.with_zoo(program("zoo.Body(gated=False)")).findings(), [])
        self.assertEqual(self.with_zoo(program("zoo.Body(zoo.unknown())")).findings(), [])

    def test_a_value_that_the_project_hands_over_is_its_own_fault(self):
        [finding] = self.with_zoo(program("zoo.Body(False, act=lambda x: x)", "")).findings()
        self.assertEqual((finding["level"], finding["column"]), ("warning", 41))

    def test_a_base_class_is_blamed_at_the_call_of_its_constructor(self):
        train = program("1").replace("torch.nn.Module", "zoo.Body")
        self.assertEqual(verdicts(self.with_zoo(train).findings()), ["train.py:4 error"])

    def test_a_package_may_do_the_copying(self):
        shadow = """
            import copy, torch
            def shadow(model, rarely=None):
                if rarely:
                    torch.save(model, "a")
                return copy.deepcopy(model)
        """
        train = program("copy", "zoo.shadow(Net(), unknown)")
        [finding] = self.with_zoo(train, {"zoo.py": shadow}).findings()
        self.assertIn("so `zoo.shadow` fails", finding["message"])
        steps = [f"{step['path']}:{step['line']}" for step in finding["trace"]]
        self.assertEqual(steps[-2:], ["train.py:6", f"{SITE}/zoo.py:5"])

    def test_no_fix_edits_a_package(self):
        project = self.with_zoo()
        project.check("--fix", "--unsafe-fixes")
        self.assertEqual(project.read(f"{SITE}/zoo/nets.py"), textwrap.dedent(NETS[1:]))
        self.assertEqual(project.read("train.py"), program())

    def test_a_fingerprint_is_the_same_without_the_environment(self):
        factory = f"{NETS}\n    def create_model(name):\n        return Body(False)\n"
        train = "import timm\nnet = timm.create_model('a')\nnet.linear.scale = lambda x: x\n"
        project = self.with_zoo(train, {"timm/__init__.py": factory})
        [read], [guessed] = project.findings(), project.findings("--no-follow-packages")
        self.assertEqual((read["class"], guessed["class"]), ("Body", "create_model"))
        self.assertEqual(read["fingerprint"], guessed["fingerprint"])

    def test_a_package_that_takes_too_long_costs_the_project_nothing(self):
        loops = "".join(f"{'    ' * (n + 1)}for _ in (1, 2, 3):\n" for n in range(14))
        slow = f"import torch\ndef spin():\n{loops}{'    ' * 15}torch.ones(1)\n"
        report = self.with_zoo(program("(zoo.spin(), copy)"), {"zoo.py": slow}).report()
        self.assertEqual(verdicts(report["findings"]), ["train.py:5 error"])
        self.assertEqual(report["problems"], [])

    def test_the_editor_follows_a_change_of_the_package(self):
        project = self.with_zoo()
        editor = self.editor(project)
        editor.open("train.py")
        self.assertEqual(marks(editor.diagnostics("train.py")), ["5 local-function"])
        project.write({f"{SITE}/zoo/nets.py": NETS.replace("lambda x: x", "None")})
        editor.save("train.py")
        self.assertEqual(editor.diagnostics("train.py"), [])


class LazyPackages(InstalledTest):
    def test_each_way_to_load_on_demand_is_followed(self):
        for index in (
            "from .nets import *",
            "import sys, typing\nif typing.TYPE_CHECKING:\n    from .nets import *\n"
            "else:\n    sys.modules[__name__] = Lazy()",
            "import sys\nsys.modules[__name__] = Lazy({'nets': ['Body']})",
            "import lazy_loader\n__getattr__, __dir__, __all__ = lazy_loader.attach_stub(1, 2)",
            "def __getattr__(name):\n    from .nets import Body\n    return Body",
        ):
            with self.subTest(index=index):
                self.assert_found(self.with_zoo(package={**ZOO, "zoo/__init__.py": f"{index}\n"}))

    def test_a_module_may_be_imported_by_a_relative_name(self):
        index = """
            import importlib
            def make():
                return importlib.import_module(".nets", __name__).Body()
        """
        self.assert_found(self.with_zoo(program("zoo.make()"), {**ZOO, "zoo/__init__.py": index}))

    def test_an_import_that_a_package_tries_fails_if_nothing_is_there(self):
        index = "try:\n    from fast import Body\nexcept ImportError:\n    from .nets import Body\n"
        self.assert_found(self.with_zoo(package={**ZOO, "zoo/__init__.py": index}))


class Environments(InstalledTest):
    def elsewhere(self, site="lib/python3.12/site-packages"):
        return self.project({**below(site, ZOO), "bin/python": "", "pyvenv.cfg": ""}).root

    def test_the_flag_and_the_setting_name_one(self):
        project, prefix = self.project({"train.py": program()}), self.elsewhere()
        for path in (prefix, prefix / "bin/python", prefix / "lib/python3.12/site-packages"):
            self.assert_found(project, "--python", path)
        self.assert_found(project, "--python", self.elsewhere("Lib/site-packages"))
        self.assert_refused(project.check("--python", "gone"), "`--python`", "gone")
        project.write({"pickleproof.toml": f"python = '{prefix}'"})
        self.assert_found(project)
        project.write({"pickleproof.toml": "python = 'gone'"})
        self.assertIn("no environment", project.report()["problems"][0]["message"])

    def test_the_shell_may_have_activated_one(self):
        project, prefix = self.project({"train.py": program()}), str(self.elsewhere())
        self.assert_found(project, env={"VIRTUAL_ENV": prefix})
        self.assert_found(project, env={"CONDA_PREFIX": prefix})

    def test_under_pre_commit_it_is_the_projects_and_not_the_hooks(self):
        hook = self.project({"lib/python3.12/site-packages/zoo.py": "", "pyvenv.cfg": ""}).root
        env = {"PRE_COMMIT": "1", "VIRTUAL_ENV": str(hook), "PATH": f"{hook}/bin"}
        self.assert_found(self.with_zoo(), env=env)
        env["PATH"] += f"{os.pathsep}{self.elsewhere()}/bin"
        self.assert_found(self.project({"train.py": program()}), env=env)

    def test_editable_installs_are_followed(self):
        checkout = self.project(below("src", ZOO)).root
        for records in (
            {"zoo.pth": f"# a comment\r\n{checkout}/src\r\n"},
            {
                "zoo.pth": "import __editable___zoo_finder; __editable___zoo_finder.install()",
                "__editable___zoo_finder.py": f"MAPPING: dict = {{'zoo': '{checkout}/src/zoo'}}",
            },
        ):
            self.assert_found(self.with_zoo(package=records))

    def test_the_projects_own_editable_install_stays_its_own(self):
        files = below("python/packages/all/here", ZOO)
        project = self.with_zoo(
            package={"zoo.pth": "../../../../python/packages/all/here"}, **files
        )
        self.assertEqual(
            places(project.findings()), ["python/packages/all/here/zoo/nets.py:10 local-function"]
        )

    def test_a_virtual_environment_may_see_its_base(self):
        settings = f"home = {self.elsewhere()}/bin\ninclude-system-site-packages = true\n"
        self.assert_found(self.with_zoo(package={"a.py": ""}, **{".venv/pyvenv.cfg": settings}))

    def test_a_target_folder_on_the_path_is_a_package_too(self):
        files = below("deps", {**ZOO, "zoo-1.dist-info/RECORD": "zoo/nets.py,,"})
        train = program().replace("import copy", "import sys; sys.path.append('deps'); import copy")
        self.assert_found(self.project({**files, "train.py": train, ".git/HEAD": ""}))

    def test_so_is_one_that_was_installed_beside_the_code(self):
        files = {**ZOO, "zoo-1.dist-info/RECORD": "zoo/nets.py,,", ".git/HEAD": ""}
        self.assert_found(self.project({**files, "train.py": program()}))


class Summary(InstalledTest):
    def test_it_says_what_was_read_and_what_was_not(self):
        train = program("(zoo.Body(), timm.create_model('a'))", "import timm, plots\nplots.show()")
        project = self.with_zoo(train)
        text = project.check().stdout
        self.assertIn("read from `.venv`.\nNot examined: `timm`, not installed there.", text)
        self.assertEqual(project.report()["unread_packages"], ["timm"])
        off = project.check("--no-follow-packages").stdout
        self.assertIn("Not examined: `timm` and `zoo`, as `follow-packages` is off.", off)
        self.assertNotIn("lambda", off)
        self.assertIn("no environment was found", self.project({"a.py": train}).check().stdout)
