"""From a fresh clone to an installed program and library, with make alone."""

import shlex
import shutil

from adoption import FAULTY, QUICK_BUILD, AdoptionTest, git
from tools import execute

INSTALLED = [
    "bin/pickleproof",
    "include/pickleproof.h",
    "lib/libpickleproof.a",
    "lib/pkgconfig/pickleproof.pc",
    "share/bash-completion/completions/pickleproof",
    "share/doc/pickleproof/THIRD-PARTY-NOTICES.txt",
    "share/fish/vendor_completions.d/pickleproof.fish",
    "share/zsh/site-functions/_pickleproof",
]
# It defines names that the library also uses inside.
CLIENT = """
    #include <pickleproof.h>
    #include <stdio.h>

    int array_grown, ts_parser_new, cJSON_Parse;

    int main(void) { return puts(pickleproof_version()) < 0; }
"""


def files_in(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )


class FreshClone(AdoptionTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.first_run = cls.make("-j2", "example")

    @classmethod
    def make(cls, *arguments, env=None, status=0):
        done = execute(
            "make", *arguments, cwd=cls.checkout, env={**QUICK_BUILD, **(env or {})}, status=status
        )
        return done.stdout + done.stderr

    def test_one_command_fetches_builds_and_checks_the_example(self):
        self.assertEqual(
            self.first_run.count("  fetch  "), len(list(self.checkout.glob(".deps/*")))
        )
        self.assertRegex(
            self.first_run, r"(?s)check examples/faulty.*stored-module.*examples/cured"
        )
        self.assertEqual(git(self.checkout, "status", "--porcelain").stdout, "")

    def test_a_second_run_does_nothing(self):
        self.make()
        self.assertEqual(self.make(), "")

    def test_a_rule_whose_files_are_removed_leaves_the_program(self):
        built = self.checkout / "build/pickleproof"
        project = self.project(FAULTY).root
        self.addCleanup(self.make)
        self.addCleanup(git, self.checkout, "checkout", "queries")
        execute(built, "check", cwd=project, status=1)
        git(self.checkout, "rm", "-q", "queries/stored-module.*")
        git(self.checkout, "reset", "-q")
        self.assertNotIn("  fetch  ", self.make())
        execute(built, "check", cwd=project, status=0)

    def test_install_stages_under_destdir_and_uninstall_undoes_it(self):
        stage = self.scratch / "a stage"
        settings = (f"DESTDIR={stage}", "PREFIX=/opt/tools")
        self.make("install", *settings)
        self.assertEqual(files_in(stage), [f"opt/tools/{name}" for name in INSTALLED])
        prefix = stage / "opt/tools"
        self.assertIn("prefix=/opt/tools\n", (prefix / "lib/pkgconfig/pickleproof.pc").read_text())
        for name in INSTALLED[4:]:
            self.assertRegex((prefix / name).read_text(), "output-format|Copyright")
        self.assert_works(prefix / "bin/pickleproof")
        self.make("uninstall", *settings)
        self.assertEqual(files_in(stage), [])

    def test_a_program_links_through_pkg_config_and_sees_only_public_names(self):
        prefix = self.scratch / "a prefix"
        self.make("install", f"PREFIX={prefix}")
        listed = execute("nm", "-gP", "--defined-only", prefix / "lib/libpickleproof.a").stdout
        names = [line.split()[0] for line in listed.splitlines() if not line.endswith(":")]
        self.assertIn("pickleproof_project_check", names)
        self.assertEqual([name for name in names if not name.startswith("pickleproof_")], [])

        env = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
        flags = execute("pkg-config", "--cflags", "--libs", "pickleproof", env=env).stdout
        folder = self.project({"client.c": CLIENT}).root
        execute("cc", "client.c", *shlex.split(flags), "-o", "client", cwd=folder)
        version = execute("pkg-config", "--modversion", "pickleproof", env=env).stdout
        self.assertEqual(execute(folder / "client").stdout, version)

    def test_a_system_library_replaces_the_fetched_one(self):
        deps = self.checkout / "build/other-deps"
        shutil.copytree(self.checkout / ".deps", deps, ignore=shutil.ignore_patterns("cjson"))
        self.make("-j2", "SYSTEM=cjson", "BUILD=build/system", "DEPS=build/other-deps")
        built = self.checkout / "build/system/pickleproof"
        self.assertIn("libcjson.so", execute("readelf", "--dynamic", built).stdout)
        self.assertFalse((deps / "cjson").exists())
        self.assert_works(built)

    def test_a_missing_or_misspelt_system_library_is_named(self):
        hidden = {"PKG_CONFIG_LIBDIR": self.scratch, "PKG_CONFIG_PATH": ""}
        self.assertIn(
            "does not find all of: libcjson", self.make("SYSTEM=cjson", env=hidden, status=2)
        )
        self.assertIn("SYSTEM takes all, or some of", self.make("SYSTEM=json", status=2))
