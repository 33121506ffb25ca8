"""What the program says if it dies. No input is known to do that, so crash.c stands in."""

import subprocess
import unittest

from support import BINARY, IS_SANITIZED, IS_WINDOWS, ProjectTest, posix_only, test_program

ASKS = r"This is a bug in pickleproof [\d.]+\. Please report it, with the command"


@unittest.skipIf(IS_SANITIZED, "only without a sanitizer, which keeps its own handlers")
class LastWords(ProjectTest):
    def die(self, *arguments):
        command = [*test_program("e2e/crash"), *arguments]
        done = subprocess.run(command, capture_output=True, cwd=self.project().root, check=False)
        self.assertTrue(done.returncode > 2 if IS_WINDOWS else done.returncode < 0, done)
        return done.stderr.decode()

    def test_each_kind_of_death_names_the_file_of_its_own_thread(self):
        for how in ("overflow", "null", "abort"):
            for where in ("main", "worker"):
                with self.subTest(how=how, where=where):
                    self.assertRegex(
                        self.die(how, where, "modèle\x1b.py"),
                        rf"\Apickleproof: crashed with .* while working on modèle\?\.py\n{ASKS}",
                    )

    def test_between_files_none_is_named(self):
        self.assertRegex(
            self.die("abort", "worker"),
            rf"\Apickleproof: crashed with an abort\n{ASKS} that you ran\.\n\Z",
        )

    @posix_only
    def test_the_program_names_the_file_on_which_memory_ran_out(self):
        project = self.project({"large.py": "import torch\n" + "torch.save(a, b)\n" * 100_000})
        # The most memory that is too little, whatever this build needs.
        for mebibytes in range(80, 8, -8):
            script = f'ulimit -c 0 -v {mebibytes * 1024}; exec "$0" check --threads 1'
            done = subprocess.run(
                ["bash", "-c", script, BINARY], cwd=project.root, capture_output=True, check=False
            )
            if done.returncode < 0:
                break
        self.assertRegex(done.stderr.decode(), rf"crashed with .* on /.*/large\.py\n{ASKS}")
