"""The wheel and the source package, built by the real tools and used outside the checkout."""

import json
import platform
import re
import shutil
import sys
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from adoption import (
    FAULTY,
    QUICK_BUILD,
    AdoptionTest,
    borrow_dependencies,
    new_environment,
    path_without_build_tools,
    start_repository,
)
from support import ROOT, run
from test_ci_services import ActionRun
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
        cls.wheels = cls.scratch / "wheels"
        env = {"PATH": path_without_build_tools(cls.scratch / "tools")}
        execute(scripts / "pip", "wheel", "--wheel-dir", cls.wheels, ".", cwd=cls.checkout, env=env)
        [cls.wheel] = cls.wheels.glob("*.whl")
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

    def test_the_hook_for_wheels_takes_one_from_a_folder_or_a_release(self):
        handler = partial(SimpleHTTPRequestHandler, directory=self.wheels)
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        example = (ROOT / "examples/ci/pre-commit-wheels.yaml").read_text()
        example = example.replace("VERSION", self.wheel.name.split("-")[1])
        for place in (self.wheels.as_uri(), f"http://127.0.0.1:{server.server_port}"):
            config = example.replace("WHEELS", place)
            user = self.project({**FAULTY, ".pre-commit-config.yaml": config}).root
            start_repository(user)
            env = {"PRE_COMMIT_HOME": self.scratch / "hooks", "no_proxy": "127.0.0.1"}
            done = execute(program("pre-commit"), "run", "-a", cwd=user, env=env, status=1)
            self.assertIn("Detector.config", done.stdout)

    def test_the_action_takes_a_wheel_and_needs_no_source(self):
        action = self.project({"action.yml": (ROOT / "action.yml").read_bytes()}).root
        workspace = self.project(FAULTY).root
        job = ActionRun(action, workspace, self.project().root, {"wheels": str(self.wheels)})
        self.assertEqual(job.status, 1, job.log)
        self.assertEqual(job.uploaded_paths(), ["factory.py"])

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
        execute(scripts / "pip", "uninstall", "-y", "pickleproof")
        self.assertFalse((scripts / "pickleproof").exists())


class Uv(AdoptionTest):
    def test_it_installs_the_tool_with_nothing_on_the_path(self):
        borrow_dependencies(self.checkout)
        env = {
            "PATH": "",
            "CFLAGS": "-O0 -g0",
            "UV_PYTHON": sys.executable,
            "UV_TOOL_DIR": self.scratch / "tools",
            "UV_TOOL_BIN_DIR": self.scratch / "bin",
        }
        execute(program("uv"), "tool", "install", ".", cwd=self.checkout, env=env)
        shutil.rmtree(self.checkout)
        self.assert_works(self.scratch / "bin/pickleproof")


class OtherSystems(AdoptionTest):
    def program_for(self, target, tag, name):
        """Builds the wheel as that system would, and takes the program out."""
        if not (self.checkout / ".deps").exists():
            borrow_dependencies(self.checkout)
        env = {
            "PICKLEPROOF_TARGET": target,
            "PYTHONPATH": next(kit("zig").glob("lib/*/site-packages")),
            "CFLAGS": "-O0 -g0 -Wall -Werror",
        }
        command = ("-m", "build", "--wheel", "-n", "-x", "-o", self.scratch, self.checkout)
        execute(kit("packaging") / "bin/python", *command, env=env)
        [path] = self.scratch.glob(f"*-py3-none-{tag}.whl")
        with zipfile.ZipFile(path) as wheel:
            [member] = [each for each in wheel.namelist() if each.endswith(f".data/scripts/{name}")]
            return wheel.extract(member, self.scratch)

    def test_the_program_for_macos_links_with_the_systems_libraries_alone(self):
        with open(
            self.program_for("macos-aarch64", "macosx_11_0_arm64", "pickleproof"), "rb"
        ) as file:
            content = file.read()
        # Mach-O of 64 bits, for Arm, and executable.
        self.assertEqual(content[:16].hex(" ", 4), "cffaedfe 0c000001 00000000 02000000")
        self.assertEqual(
            set(re.findall(rb"[\w/.@]+\.dylib", content)),
            {b"/usr/lib/libSystem.B.dylib", b"/usr/lib/libiconv.2.dylib"},
        )

    def test_the_program_for_windows_needs_no_dll_and_reports_the_same(self):
        exe = self.program_for("windows-x86_64", "win_amd64", "pickleproof.exe")
        headers = execute("x86_64-w64-mingw32-objdump", "-p", exe).stdout
        needed = {name.lower() for name in re.findall(r"DLL Name: (?!api-ms-win-)(\w+)", headers)}
        self.assertLessEqual({"kernel32"}, needed)
        self.assertLessEqual(needed, {"kernel32", "advapi32"})
        env = {"WINEPREFIX": self.scratch / "wine", "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
        self.addCleanup(execute, "wineserver", "-w", env=env)
        command = ("check", "--output-format=json", "--torch-version=2.14", "tests/cases")
        theirs = execute("wine", exe, *command, cwd=ROOT, env=env, status=1)
        self.assertEqual(theirs.stdout, run(*command).stdout)
