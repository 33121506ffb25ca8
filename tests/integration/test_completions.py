"""The completion scripts, in the real shells. Bash and zsh are typed at, on a terminal."""

import os
import pty
import select
import subprocess

from samples import RulesTest
from support import BINARY, TIMEOUT_SECONDS, environment
from tools import program

START_OF_LINE = "\x01"
# What is typed before the tab key, and the word that it must end in.
COMPLETIONS = {
    "ch": "check",
    "check --output-fo": "--output-format",
    "check --output-format sa": "sarif",
    "check --color=al": "--color=always",
    "check --select ris": "risky",
    "check --ignore odd,unused-s": "odd,unused-suppression",
    "check --operations move,dee": "move,deepcopy",
    "check --queries ru": "rules",
    "check -q mod": "model.py",
    "check -o mod": "model.py",
    "explain fat": "fatal",
    "completions fi": "fish",
}


class Shells(RulesTest):
    def setUp(self):
        self.root = self.with_rules({"model.py": "", "run.py": ""}).root
        path = f"{BINARY.parent}:{os.environ['PATH']}"
        self.env = environment({"PATH": path, "HOME": str(self.project().root), "TERM": "xterm"})

    def typed_into(self, command, setup):
        """After the tab key, each line is turned into a command that logs its own last word."""
        controller, terminal = pty.openpty()
        self.addCleanup(os.close, controller)
        self.addCleanup(os.close, terminal)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        shell = subprocess.Popen(
            command, cwd=self.root, env=self.env, start_new_session=True, **streams
        )
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        logger = 'log() { for word; do :; done; echo "${word%/}" >>log; echo log""ged; }'
        os.write(controller, f'{setup}; {logger}; PS1="ready""> "\n'.encode())
        self.wait_for(controller, "ready> ")
        for text in COMPLETIONS:
            os.write(controller, f"pickleproof {text}\t{START_OF_LINE}log \n".encode())
            self.wait_for(controller, "logged", "ready> ")
        return (self.root / "log").read_text().splitlines()

    def wait_for(self, controller, *texts):
        seen = b""
        for text in texts:
            while text.encode() not in seen:
                self.assertTrue(select.select([controller], [], [], TIMEOUT_SECONDS)[0], seen)
                seen += os.read(controller, 4096)
            seen = seen.split(text.encode(), 1)[1]

    def test_bash(self):
        setup = 'eval "$(pickleproof completions bash)"'
        words = self.typed_into([program("bash"), "--norc", "-i"], setup)
        self.assertEqual(words, list(COMPLETIONS.values()))

    def test_zsh_from_its_function_path(self):
        setup = (
            "pickleproof completions zsh >~/_pickleproof; fpath+=~; "
            "autoload compinit; compinit -u; bindkey -e"
        )
        words = self.typed_into([program("zsh"), "-f", "-i"], setup)
        self.assertEqual(words, list(COMPLETIONS.values()))

    def test_fish(self):
        for text, word in COMPLETIONS.items():
            with self.subTest(text):
                script = f"pickleproof completions fish | source; complete -C 'pickleproof {text}'"
                command = [program("fish"), "--no-config", "-c", script]
                offered = subprocess.check_output(command, cwd=self.root, env=self.env, text=True)
                self.assertEqual(offered.splitlines()[0].split("\t")[0].rstrip("/"), word)
