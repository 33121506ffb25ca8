"""The wheel and the source package, built by the real tools and used outside the checkout."""

import json
import platform
import re
import shutil
import tarfile
import zipfile

from adoption import QUICK_BUILD, AdoptionTest, borrow_dependencies, new_environment
from support import ROOT, run
from tools import execute, kit, program

NAME_BY_ENCODING = {
    "shift_jis": "表示",
    "euc_jp": "設定",
    "gbk": "配置",
    "euc_kr": "설정",
    "big5": "功能",
    "latin-1": "réglages",
}
MODEL = """# coding: {encoding}
import math
import torch
class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.{name} = math
"""


class Wheel(AdoptionTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        scripts = new_environment(cls.scratch / "venv")
        execute(scripts / "pip", "wheel", "--wheel-dir", cls.scratch, ".", cwd=cls.checkout)
        [cls.wheel] = cls.scratch.glob("*.whl")
        execute(scripts / "pip", "install", "--no-index", cls.wheel)
        shutil.rmtree(cls.checkout)
        cls.program = scripts / "pickleproof"

    def test_the_program_works_without_its_checkout(self):
        self.assert_works(self.program)

    def test_the_name_gives_the_programs_version_and_an_old_glibc(self):
        version, machine = run("--version").stdout.split()[1], platform.machine()
        self.assertRegex(self.wheel.name, rf"^pickleproof-{re.escape(version)}-py3-none-")
        self.assertIn(f"manylinux_2_17_{machine}", self.wheel.name)
        self.assertIn(f"manylinux2014_{machine}", self.wheel.name)

    def test_auditwheel_confirms_the_tag(self):
        said = " ".join(execute(program("auditwheel"), "show", self.wheel).stdout.split())
        self.assertRegex(
            said, r'consistent with the following platform tag: "manylinux_2_(5|12|17)_'
        )

    def test_only_the_c_library_is_loaded(self):
        dynamic = execute("readelf", "--dynamic", self.program).stdout
        needed = set(re.findall(r"Shared library: \[(\w+)", dynamic))
        self.assertIn("libc", needed)
        self.assertLessEqual(needed, {"libc", "libm", "libpthread", "libdl", "ld"})

    def test_it_holds_the_licences(self):
        with zipfile.ZipFile(self.wheel) as wheel:
            names = wheel.namelist()
            [notices] = [wheel.read(name).decode() for name in names if "NOTICES" in name]
        for name in ("tree-sitter", "tree-sitter-python", "tree-sitter-toml", "cjson"):
            self.assertRegex(notices, rf"==== {name}/LICENSE[^=]*Permission is hereby granted")
        for holder in ("Max Brunsfeld", "Dave Gamble", "Ika", "Unicode, Inc."):
            self.assertIn(holder, notices)

    def test_the_python_package_is_typed_and_needs_nothing(self):
        with zipfile.ZipFile(self.wheel) as wheel:
            names = wheel.namelist()
            [metadata] = [wheel.read(name).decode() for name in names if name.endswith("/METADATA")]
        self.assertIn("pickleproof/py.typed", names)
        self.assertNotIn("Requires-Dist", metadata)
        code = "import pickleproof; print(pickleproof.why([pickleproof], 'deepcopy')[0].path)"
        said = execute(self.program.with_name("python"), "-c", code, cwd=self.scratch)
        self.assertEqual(said.stdout, "value[0]\n")

    def test_other_code_pages_are_decoded(self):
        files = {
            f"{encoding}.py": MODEL.format(encoding=encoding, name=name).encode(encoding)
            for encoding, name in NAME_BY_ENCODING.items()
        }
        command = (self.program, "check", "--output-format", "json")
        report = json.loads(execute(*command, cwd=self.project(files).root, status=1).stdout)
        found = {f["path"].removesuffix(".py"): f["attribute"] for f in report["findings"]}
        self.assertEqual(found, NAME_BY_ENCODING)

    def test_it_reports_what_the_plain_build_does(self):
        command = ("check", "--output-format=json", "--torch-version=2.14", "tests/cases")
        packaged = execute(self.program, *command, cwd=ROOT, status=1)
        self.assertEqual(packaged.stdout, run(*command).stdout)


class SourcePackage(AdoptionTest):
    def test_it_builds_offline_and_claims_no_portability(self):
        borrow_dependencies(self.checkout)
        python = kit("packaging") / "bin/python"
        execute(python, "-m", "build", "--sdist", "-n", "-o", self.scratch, self.checkout)
        shutil.rmtree(self.checkout)
        [package] = self.scratch.glob("*.tar.gz")
        with tarfile.open(package) as archive:
            self.assertEqual([name for name in archive.getnames() if name.endswith(".o")], [])

        # With no index and no npm, any attempt to fetch a dependency fails the build.
        blockers = self.project({"npm": "#!/bin/sh\nexit 1\n"}).root
        (blockers / "npm").chmod(0o755)
        offline = {"PIP_NO_INDEX": "1", "PATH": f"{blockers}:/usr/bin:/bin", **QUICK_BUILD}
        flags = ("-v", "--no-cache-dir", "--no-build-isolation", "--wheel-dir", self.scratch)
        built = execute(python, "-m", "pip", "wheel", *flags, package, env=offline)
        self.assertIn("  cc  ", built.stdout + built.stderr)
        self.assertNotIn("  fetch  ", built.stdout + built.stderr)
        [wheel] = self.scratch.glob("*.whl")
        self.assertTrue(wheel.name.endswith(f"-py3-none-linux_{platform.machine()}.whl"), wheel)
        scripts = new_environment(self.scratch / "venv")
        execute(scripts / "pip", "install", wheel, env=offline)
        self.assert_works(scripts / "pickleproof")


class PipInstall(AdoptionTest):
    def test_install_from_the_folder_and_uninstall(self):
        borrow_dependencies(self.checkout)
        scripts = new_environment(self.scratch / "venv")
        execute(scripts / "pip", "install", ".", cwd=self.checkout, env=QUICK_BUILD)
        self.assert_works(scripts / "pickleproof")
        execute(scripts / "pip", "uninstall", "-y", "pickleproof")
        self.assertFalse((scripts / "pickleproof").exists())
