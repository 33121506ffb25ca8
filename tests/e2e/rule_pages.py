"""The pages of the built-in rules, taken apart for the tests that run their examples."""

import re
from dataclasses import dataclass

from support import ROOT

QUERIES = ROOT / "queries"
# The one query that reports nothing itself.
USES = "uses"


@dataclass(frozen=True)
class Page:
    rule: str
    text: str

    def blocks(self, language):
        return re.findall(rf"^```{language}\n(.*?)^```", self.text, re.DOTALL | re.MULTILINE)

    @property
    def summary(self):
        return " ".join(self.text.split("\n\n")[1].split())

    @property
    def errors(self):
        return self.blocks("text")[0].splitlines()

    @property
    def examples(self):
        """By file name. Each is a module's name too."""
        bad, cured = self.blocks("python")
        stem = self.rule.replace("-", "_")
        return {f"{stem}_bad.py": bad, f"{stem}_cured.py": cured}


RULES = sorted(path.stem for path in QUERIES.glob("*.scm") if path.stem != USES)
PAGES = [Page(rule, (QUERIES / f"{rule}.md").read_text(encoding="utf-8")) for rule in RULES]


def write_examples(project, pages=PAGES):
    """Each example has a checkpoint name of its own, or one's load would meet another's save."""
    for page in pages:
        for name, code in page.examples.items():
            project.write({name: code.replace('.pt"', f'-{name}.pt"')})
