"""Comments that silence findings, and the note about those that do not."""

import textwrap

from samples import FACTORY, RulesTest, notebook
from support import places

IGNORE = "# pickleproof: ignore[risky]"


class Scope(RulesTest):
    def assert_reported(self, source, *expected):
        text = textwrap.dedent(source).lstrip("\n").replace("IGNORE", IGNORE)
        found = self.with_rules({"a.py": text}).findings()
        self.assertEqual([f"{f['line']} {f['rule']}" for f in found], list(expected))

    def test_any_line_of_the_statement(self):
        self.assert_reported("""
            a = [  IGNORE first
                risky(),
            ]
            b = [
                risky(),
            ]  IGNORE last
            c = [
                risky(),
                IGNORE on its own
                1,
            ]
            d = risky('''
            ''')  IGNORE after a string
            e = \\
                risky()  # type: ignore  IGNORE
            f = 1; risky(); g = 2  IGNORE
            if a: risky()  IGNORE
            """)

    def test_the_line_above(self):
        self.assert_reported("""
            def f():
                IGNORE
                # and the reason goes on
                return [
                    risky()]
            IGNORE
            @decorated
            def g(x=risky()):
                pass
            """)

    def test_only_one_statement(self):
        self.assert_reported(
            """
            risky()  IGNORE
            risky()
            IGNORE
            if risky():
                risky()
            """,
            "2 risky",
            "5 risky",
        )

    def test_not_across_an_empty_line(self):
        self.assert_reported("IGNORE\n\nrisky()\n", "1 unused-suppression", "3 risky")

    def test_not_from_code_that_is_commented_out(self):
        self.assert_reported("# risky()  IGNORE\nrisky()\n", "1 unused-suppression", "2 risky")

    def test_not_from_a_string(self):
        self.assert_reported("risky('IGNORE')\n", "1 risky")

    def test_only_the_named_rules(self):
        self.assert_reported(
            """
            risky(odd(fatal()))  # pickleproof: ignore[risky, odd]
            risky(odd(fatal()))  # pickleproof: ignore
            """,
            "1 fatal",
        )

    def test_the_whole_file(self):
        self.assert_reported("risky()\nodd()\n# pickleproof: ignore-file[risky] old\n", "2 odd")

    def test_at_the_origin_the_anchor_or_the_store(self):
        for name, code in (
            ("make.py", "import settings"),
            ("make.py", "Net(config=settings)"),
            ("net.py", "self.config = config"),
        ):
            project = self.project(FACTORY)
            comment = "  # pickleproof: ignore[stored-module]"
            project.write({name: project.read(name).replace(code, code + comment)})
            for path in (".", "make.py", "net.py"):
                with self.subTest((code, path)):
                    self.assertEqual(project.findings(path), [])

    def test_not_into_the_next_cell(self):
        project = self.with_rules({"a.ipynb": notebook(f"risky()  {IGNORE}\n{IGNORE}", "risky()")})
        found = [(f["cell"], f["line"], f["rule"]) for f in project.findings()]
        self.assertEqual(found, [(2, 2, "unused-suppression"), (3, 1, "risky")])

    def test_silenced_findings_are_counted(self):
        result = self.with_rules({"a.py": f"risky()  {IGNORE}\n"}).check()
        self.assertEqual(result.status, 0)
        self.assertIn("Not shown: 1 silenced by comments.", result.stdout)


class Unused(RulesTest):
    def test_the_idle_rule_of_several_is_named(self):
        project = self.with_rules({"a.py": "risky()  # pickleproof: ignore[risky, odd]\n"})
        (note,) = project.findings()
        self.assertEqual((note["rule"], note["level"]), ("unused-suppression", "note"))
        self.assertEqual((note["column"], note["end_column"]), (39, 42))
        self.assertEqual(project.check().status, 0)

    def test_a_slip_is_explained_and_silences_nothing(self):
        for comment, hint in {
            "ignore[riksy]": "did you mean `risky`",
            "ignroe[risky]": "`ignore[RULE]`",
            "ignore_file[risky]": "`ignore-file[RULE]`",
            "ignore[risky": "closing",
            "ignore(risky)": "square brackets",
        }.items():
            with self.subTest(comment):
                found = self.with_rules({"a.py": f"risky()  # pickleproof: {comment}\n"}).findings()
                self.assertEqual(places(found), ["a.py:1 risky", "a.py:1 unused-suppression"])
                self.assertIn(hint, found[1]["message"])

    def test_not_for_a_rule_that_is_off(self):
        project = self.with_rules({"a.py": f"x = 1  {IGNORE}\ny = 2  # pickleproof: ignore\n"})
        self.assertEqual(len(project.findings()), 2)
        for flags in (
            "--ignore risky",
            "--select odd,unused-suppression",
            "--per-file-ignores a.py:risky",
            "--ignore unused-suppression",
        ):
            with self.subTest(flags):
                self.assertEqual(project.findings(*flags.split()), [])

    def test_not_for_a_finding_that_is_hidden_anyway(self):
        project = self.with_rules({"a.py": f"risky()  {IGNORE}\n"})
        self.assertEqual(project.findings("--operations", "move"), [])

    def test_not_in_a_file_that_was_checked_in_part(self):
        project = self.with_rules({"a.py": f"def f(:\n    x = 1  {IGNORE}\n"})
        self.assertEqual(project.findings(), [])

    def test_a_comment_past_a_limit_says_so(self):
        lines = (f"risky()  # pickleproof: ignore[{'risky,' * 101}]", f"risky()  {IGNORE * 1000}")
        found = self.with_rules({"a.py": "\n".join(lines)}).findings()
        notes = ["a.py:1 unused-suppression", "a.py:2 unused-suppression"]
        self.assertEqual(places(found), ["a.py:1 risky", *notes])
        self.assertIn("limit of 100 rules", found[1]["message"])
        self.assertIn("only 8", found[2]["message"])

    def test_the_note_can_be_silenced(self):
        source = "# pickleproof: ignore[risky, unused-suppression]\nx = 1\n"
        self.assertEqual(self.with_rules({"a.py": source}).findings(), [])
