"""The set-ups in docs/editors.md, loaded into the real editors, and the VS Code extension.

In each editor a faulty line is typed, its finding appears, and the fix makes it go.
"""

import fcntl
import json
import os
import re
import select
import shutil
import struct
import subprocess
import termios
import time
import zipfile
from pathlib import Path

from samples import model
from support import BINARY, ROOT, ProjectTest, environment, run
from tools import EXTENSION, execute, kit, program

HERE = Path(__file__).resolve().parent
PATIENCE_SECONDS = 60
FILE = "a nét.py"
FAULT = "lambda x: x"
# The characters before the fault take another number of units in each encoding.
TYPED = f'        self.name = "é😀"; self.skip = {FAULT}'
TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


def snippet(language):
    page = (ROOT / "docs/editors.md").read_text(encoding="utf-8")
    (code,) = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    return code


class EditorTest(ProjectTest):
    def setUp(self):
        self.code = self.project({"pyproject.toml": "", FILE: model()})
        self.home = self.project()
        folders = ("CONFIG", "CACHE", "DATA", "STATE")
        self.variables = {
            **{f"XDG_{name}_HOME": str(self.home.root / name.lower()) for name in folders},
            "HOME": str(self.home.root),
            "LC_ALL": "C.UTF-8",
            "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}",
        }

    def session(self, *command):
        return execute(*command, FILE, TYPED, cwd=self.code.root, env=self.variables).stdout

    def assert_cured(self):
        self.assertRegex(self.code.read(FILE), r'"é😀"; self.skip = [\w.]*Identity\(\)\n')
        self.assertEqual(self.code.findings(), [])


class Neovim(EditorTest):
    def test_a_finding_appears_and_its_fix_cures_it(self):
        self.home.write({"init.lua": snippet("lua")})
        flags = ("--headless", "-u", self.home.root / "init.lua", "-l", HERE / "neovim_session.lua")
        seen = json.loads(self.session(program("nvim"), *flags))
        self.assertEqual((seen["rule"], seen["marked"]), ("local-function", FAULT))
        self.assertIn("local-function", seen["page"])
        self.assert_cured()


class Emacs(EditorTest):
    def test_a_finding_appears_and_its_fix_cures_it(self):
        self.home.write({"init.el": snippet("elisp")})
        flags = ("--batch", "-l", self.home.root / "init.el", "-l", HERE / "emacs_session.el")
        self.assertEqual(self.session(program("emacs"), *flags), FAULT)
        self.assert_cured()


class Helix(EditorTest):
    """Helix has no batch mode, so it gets a terminal."""

    def start(self):
        self.terminal, inner = os.openpty()
        self.addCleanup(os.close, self.terminal)
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        helix = subprocess.Popen(
            [program("hx"), FILE],
            cwd=self.code.root,
            env=environment({**self.variables, "TERM": "xterm-256color"}),
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), inner),
        )
        os.close(inner)
        self.addCleanup(helix.wait)
        self.addCleanup(helix.kill)

    def press(self, keys, until):
        """Waits until that text is drawn. Blanks do not count, as the cursor may jump them."""
        os.write(self.terminal, keys.encode())
        drawn, text = b"", ""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while until.replace(" ", "") not in text.replace(" ", ""):
            self.assertLess(time.monotonic(), deadline, f"`{until}` was not drawn:\n{text}")
            if select.select([self.terminal], [], [], 1)[0]:
                drawn += os.read(self.terminal, 1 << 16)
            text = TERMINAL_CODE.sub("", drawn.decode(errors="replace"))

    def test_a_finding_appears_and_its_fix_cures_it(self):
        self.home.write({"config/helix/languages.toml": snippet("toml")})
        self.start()
        self.press("", until="NOR")
        self.press(f"gej\x1b[200~{TYPED}\n\x1b[201~", until="●")  # pasted at the end
        self.press(" a", until="Silence")
        self.press("\r", until="Identity()")
        self.press(":write\r", until="written")
        self.assert_cured()


class Extension(ProjectTest):
    def test_it_is_clean_passes_its_tests_and_packages(self):
        folder = self.project().root / "vscode"
        shutil.copytree(EXTENSION, folder, ignore=shutil.ignore_patterns("node_modules", "build"))
        (folder / "node_modules").symlink_to(kit("extension") / "node_modules")
        for script in ("check", "test", "package"):
            execute("npm", "run", script, cwd=folder)
        with zipfile.ZipFile(folder / "build/pickleproof.vsix") as package:
            manifest = json.loads(package.read("extension/package.json"))
            code = package.read(f"extension/{manifest['main'].removeprefix('./')}").decode()
            notices = package.read("extension/build/THIRD-PARTY-NOTICES.txt").decode()
        self.assertEqual(f"pickleproof {manifest['version']}\n", run("--version").stdout)
        self.assertIn("textDocument/publishDiagnostics", code)
        self.assertIn("==== vscode-languageclient\n", notices)

    def test_the_lock_file_names_no_download_address(self):
        self.assertNotIn('"resolved"', (EXTENSION / "package-lock.json").read_text())
