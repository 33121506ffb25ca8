"""The pages of the rules: their form, their examples, and the table that lists them."""

import re

from rule_pages import PAGES, QUERIES, RULES, USES, write_examples
from support import ROOT, ProjectTest, run

HEADINGS = ["What breaks", "Example", "Cure", "Notes"]
# The version under which a rule's example fails, where that is not the newest.
VERSIONS = {"torch-generator": "2.3"}


class Pages(ProjectTest):
    def test_each_query_has_a_page_and_each_page_a_query(self):
        self.assertEqual(sorted(p.stem for p in QUERIES.glob("*.md")), sorted([*RULES, USES]))

    def test_each_page_has_the_same_parts(self):
        for page in PAGES:
            with self.subTest(page.rule):
                self.assertTrue(page.text.startswith(f"# {page.rule}\n\n"))
                self.assertEqual(re.findall("^## (.*)", page.text, re.MULTILINE), HEADINGS)
                self.assertTrue(page.errors)

    def test_explain_lists_every_rule(self):
        self.assertEqual(
            re.findall(r"^\S+", run("explain").stdout, re.MULTILINE),
            sorted([*RULES, "unused-suppression"]),
        )

    def test_the_manual_has_each_summary(self):
        manual = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
        rows = re.findall(r"^\| \[(.*)\]\(\.\./queries/\1\.md\) \| (.*) \|$", manual, re.MULTILINE)
        self.assertEqual(sorted(rows), [(page.rule, page.summary) for page in PAGES])


class Examples(ProjectTest):
    def test_the_bad_example_is_flagged_and_the_cured_one_is_not(self):
        project = self.project()
        write_examples(project)
        reports = {
            version: project.findings("--torch-version", version) for version in ("2.14", "2.3")
        }
        for page in PAGES:
            bad, cured = page.examples
            findings = reports[VERSIONS.get(page.rule, "2.14")]
            with self.subTest(page.rule):
                flagged = [f["rule"] for f in findings if f["path"] == bad and f["level"] != "note"]
                self.assertEqual(set(flagged), {page.rule})
                said = [
                    f["message"] for each in reports.values() for f in each if f["path"] == cured
                ]
                self.assertEqual(said, [])
