"""Rules of a user's own, given with --queries, and the manual that describes them."""

import re

from support import ROOT, ProjectTest, places

MANUAL = (ROOT / "docs/queries.md").read_text(encoding="utf-8")
SESSION, FINDING, WATCHER = re.findall(r"```scheme\n(.*?)```", MANUAL, re.DOTALL)
NET = """
    import copy, torch, tracker

    class Net(torch.nn.Module):
        def __init__(self, part=None):
            super().__init__()
            self.parts = {"first": part}
"""


class QueryTest(ProjectTest):
    def findings(self, query, code, *arguments):
        project = self.project({"rules/mine.scm": query, "a.py": code})
        return project.findings("--queries", "rules", *arguments)

    def lines(self, query, code, *arguments):
        return [finding["line"] for finding in self.findings(query, code, *arguments)]


class Findings(QueryTest):
    def test_a_match_is_a_warning_of_the_rule_that_the_file_names(self):
        (found,) = self.findings('((global_statement) @finding (#set! message "no"))', "global x\n")
        self.assertEqual(
            (found["rule"], found["level"], found["message"]), ("mine", "warning", "no")
        )

    def test_text_predicates(self):
        for predicate, lines in {
            '#eq? @name "ab"': [1],
            '#not-eq? @name "ab"': [2, 3],
            '#any-of? @name "ab" "c"': [1, 3],
            '#match? @name "^a"': [1, 2],
            '#not-match? @name "^a"': [3],
        }.items():
            with self.subTest(predicate):
                query = f'((call function: (_) @name) @finding ({predicate}) (#set! message "no"))'
                self.assertEqual(self.lines(query, "ab()\nabc()\nc()\n"), lines)

    def test_value_predicates_see_through_aliases_and_not_through_namesakes(self):
        code = """
            from torch.cuda import empty_cache as tidy
            tidy()
            def later(other):
                import torch.cuda as gpu
                gpu.empty_cache()
                other.empty_cache()
            def shadowed(tidy):
                tidy()
        """
        self.assertEqual(self.lines(FINDING, code), [2, 5])

    def test_a_kind_is_asked_of_another_capture(self):
        query = """((keyword_argument value: (_) @value) @finding
            (#is-kind? @value "module") (#set! message "no"))"""
        self.assertEqual(self.lines(query, "import os\nf(a=os)\nf(a=os.sep)\n"), [2])

    def test_a_finding_of_other_versions_is_silent(self):
        query = '((pass_statement) @finding (#set! message "no") (#set! torch "<2.4"))'
        self.assertEqual(self.lines(query, "pass\n", "--torch-version", "2.3"), [1])
        self.assertEqual(self.lines(query, "pass\n", "--torch-version", "2.4"), [])


class Values(QueryTest):
    def test_the_worked_example_prints_what_the_manual_shows(self):
        (code,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
        ((command, output),) = re.findall(r"```console\n\$ pickleproof (.*)\n(.*)\n```", MANUAL)
        project = self.project({"rules/tracker-session.scm": SESSION, "train.py": code})
        self.assertEqual(project.run(*command.split()).stdout.splitlines()[0], output)
        self.assertEqual(project.findings(), [])

    def test_an_origin_is_followed_across_files_into_a_model(self):
        main = "from net import Net\nimport tracker\n\nmodel = Net([tracker.connect()])\n"
        project = self.project({"rules/mine.scm": SESSION, "net.py": NET, "main.py": main})
        (found,) = project.findings("--queries", "rules")
        self.assertEqual(places([found]), ["main.py:4 mine"])
        self.assertEqual((found["level"], found["attribute"]), ("warning", 'parts["first"][0]'))
        self.assertEqual(found["help"], "Keep the session in the training loop.")

    def test_a_built_in_use_meets_a_users_origin(self):
        (found,) = self.findings(SESSION, NET + "    copy.deepcopy(Net(tracker.connect()))\n")
        self.assertEqual(found["level"], "error")

    def test_a_users_use_meets_a_built_in_origin(self):
        for call, level in {"freeze(model=": "error", "freeze(0, other=": "warning"}.items():
            (found,) = self.findings(SESSION, f"{NET}    net = Net(copy)\n    tracker.{call}net)\n")
            self.assertEqual((found["rule"], found["level"]), ("stored-module", level))

    def test_a_cure_lifts_the_fault_of_its_own_argument(self):
        code = NET + "    a, b = Net(), Net()\n    tracker.watch(a)\n    tracker.watch(b)\n"
        self.assertEqual(self.lines(WATCHER, code), [8, 9])
        self.assertEqual(self.lines(WATCHER, code + "    tracker.unwatch(layer=a)\n"), [9])

    def test_level_and_message_of_an_origin(self):
        query = """((call) @origin (#calls? @origin "tracker.connect") (#set! breaks "deepcopy")
            (#set! what "a session") (#set! level "note") (#set! message "which is slow"))"""
        (found,) = self.findings(query, NET + "    copy.deepcopy(Net(tracker.connect()))\n")
        self.assertEqual(found["level"], "note")
        self.assertEqual(found["message"], '`Net.parts["first"]` holds a session, which is slow')


class BrokenQueries(ProjectTest):
    def test_each_gets_its_file_line_and_reason(self):
        for query, reason in {
            "((call) @origin": "`(` is never closed",
            "(cal) @origin": "unknown type of node `cal`",
            "(call fun: (_)) @origin": "unknown field `fun`",
            "(call) @found": "the pattern needs one of the captures",
            "(call) @finding": "a @finding needs (#set! message",
            '((call) @origin (#is? @origin "a"))': "unknown predicate `#is?`",
            '((call) @origin (#is-kind? @origin "lock"))': "unknown kind `lock`",
            '((call) @origin (#set! breaks "copy"))': "unknown operation `copy`",
            '((call) @origin (#set! check "magic"))': 'unknown check "magic"',
            '((call) @origin (#match? @origin "("))': "bad regular expression",
        }.items():
            with self.subTest(query):
                project = self.project({"rules/bad.scm": f"; One.\n\n{query}\n", "a.py": "f()\n"})
                result = project.check("--queries", "rules")
                self.assertEqual((result.status, result.stdout), (2, ""))
                self.assertIn(f"rules/bad.scm:3: {reason}", result.stderr)
                self.assertEqual(len(result.stderr.splitlines()), 1)

    def test_the_name_of_a_built_in_rule_is_taken(self):
        result = self.project({"rules/dict-view.scm": SESSION}).check("--queries", "rules")
        self.assertEqual(result.status, 2)
        self.assertIn("dict-view.scm:1: the name `dict-view` is taken", result.stderr)


class Manual(ProjectTest):
    def test_it_has_every_kind_property_and_check(self):
        def source(path, pattern):
            return re.search(pattern, (ROOT / "analyzer" / path).read_text(), re.DOTALL)[1]

        def documented(heading):
            section = MANUAL.split(f"# {heading}\n")[1].split("\n#")[0]
            return set(re.findall(r"^\| `([a-z-]+)` \|", section, re.MULTILINE))

        kinds = source("syntax/rules.h", r"#define VALUE_KINDS(.*?)\n\n")
        checks = source("flow/marks/pattern_facts.c", r"check_names\[CHECK_COUNT\] = (.*?);")
        properties = source("syntax/predicates.c", r"properties\[\] = (.*?);")
        self.assertEqual(documented("Kinds"), set(re.findall("[a-z-]+", kinds)))
        self.assertEqual(documented("Checks"), set(re.findall("[a-z-]+", checks)))
        self.assertEqual(
            documented("Properties"), set(re.findall(r'(?:PROPERTY\(|")([a-z-]+)', properties))
        )
