"""The language server as a user meets it: diagnostics, hover, actions, settings and notebooks."""

import json
import random

from lsp_client import CAPABILITIES, Editor
from samples import FACTORY, RulesTest, model
from support import uri_of


def marks(diagnostics):
    """Each diagnostic as "line rule", with lines from 1."""
    return [f"{each['range']['start']['line'] + 1} {each.get('code')}" for each in diagnostics]


class ServerTest(RulesTest):
    def editor(self, project, *flags, **params):
        editor = Editor(project.root, *flags)
        self.addCleanup(editor.quit)
        return editor.start(**params)

    def editing(self, text, files=None, **params):
        """An editor with the sample rules, in which a.py is open with this unsaved text."""
        editor = self.editor(self.with_rules({"a.py": "", **(files or {})}), **params)
        editor.open("a.py", text)
        return editor

    def assert_marks(self, editor, name, *wanted):
        self.assertEqual(marks(editor.diagnostics(name)), list(wanted))

    def await_marks(self, editor, name, *wanted):
        """As assert_marks, for what the server has to notice by itself."""
        self.assertNotEqual(marks(editor.shown(name)), list(wanted))
        editor.wait_until(lambda: marks(editor.shown(name)) == list(wanted))


class Diagnostics(ServerTest):
    def test_they_follow_the_unsaved_text_unasked(self):
        editor = self.editing("fatal()\nrisky()\nodd()\n")
        self.await_marks(editor, "a.py", "1 fatal", "2 risky", "3 odd")
        self.assertEqual([each["severity"] for each in editor.shown("a.py")], [1, 2, 3])
        self.assertEqual(editor.shown("a.py")[1]["message"], "`risky` is called\nDo not.")
        editor.edit("a.py", "fatal()\nrisky", "fine")
        self.await_marks(editor, "a.py", "2 odd")
        editor.save("a.py")
        editor.wait_until(lambda: len(editor.publications("a.py")) == 3)
        self.assertEqual([each["version"] for each in editor.publications("a.py")], [1, 2, 2])
        editor.close("a.py")
        self.await_marks(editor, "a.py")

    def test_they_are_the_command_lines_findings_with_their_traces(self):
        project = self.project(FACTORY)
        (finding,) = project.findings("make.py")
        editor = self.editor(project)
        editor.open("make.py")
        (diagnostic,) = editor.diagnostics("make.py")
        self.assertEqual(diagnostic["code"], finding["rule"])
        self.assertEqual(diagnostic["message"], f"{finding['message']}\n{finding['help']}")
        self.assertEqual(editor.excerpt("make.py", diagnostic["range"]), "settings")
        related = [
            (each["location"]["uri"], each["location"]["range"]["start"]["line"], each["message"])
            for each in diagnostic["relatedInformation"]
        ]
        trace = [(editor.uri(s["path"]), s["line"] - 1, s["message"]) for s in finding["trace"]]
        self.assertEqual(related, trace)
        self.assertIn(editor.uri("net.py"), [step[0] for step in related])

    def test_the_trace_is_in_the_message_if_the_editor_has_no_place_for_it(self):
        editor = self.editor(self.project(FACTORY), capabilities={})
        editor.open("make.py")
        (diagnostic,) = editor.diagnostics("make.py")
        self.assertNotIn("relatedInformation", diagnostic)
        self.assertIn("\nnet.py:6: ", diagnostic["message"])

    def test_an_edit_cures_and_causes_a_finding_in_another_file(self):
        for opened in (["net.py"], ["net.py", "make.py"]):
            editor = self.editor(self.project(FACTORY))
            for name in opened:
                editor.open(name)
            self.assert_marks(editor, "make.py", "5 stored-module")
            editor.edit("net.py", "= config", "= config.width")
            self.assert_marks(editor, "make.py")
            editor.edit("net.py", "config.width", "[config]")
            self.assert_marks(editor, "make.py", "5 stored-module")

    def test_any_course_of_edits_ends_where_a_fresh_check_does(self):
        project = self.project({**FACTORY, "copier.py": "import copy, make\nx = 1\n"})
        switches = [
            ["net.py", "= config\n", "= None\n"],
            ["net.py", "(torch.nn.Module)", "(object)"],
            ["make.py", "=settings)", "=lambda: 0)"],
            ["make.py", "import Net", "import Net as Other"],
            ["copier.py", "x = 1", "x = copy.deepcopy(make.make())"],
        ]
        editor = self.editor(project)
        for name in ("net.py", "make.py", "copier.py"):
            editor.open(name)
        choices, outcomes = random.Random(0), set()
        for _ in range(12):
            switch = choices.choice(switches)
            for _ in range(choices.randint(1, 2)):
                editor.edit(*switch)
                switch[1:] = switch[:0:-1]
                project.write({switch[0]: editor.texts[editor.uri(switch[0])]})
                wanted = [each["message"] for each in project.findings("make.py")]
                shown = [each["message"].split("\n")[0] for each in editor.diagnostics("make.py")]
                self.assertEqual(shown, wanted)
                outcomes.add(tuple(shown))
        self.assertGreater(len(outcomes), 2)

    def test_closing_without_saving_brings_back_the_disk(self):
        editor = self.editor(self.project(FACTORY))
        editor.open("make.py")
        editor.open("net.py")
        editor.edit("net.py", "self.config = config", "pass")
        self.assert_marks(editor, "make.py")
        editor.close("net.py")
        self.assert_marks(editor, "make.py", "5 stored-module")

    def test_an_unchanged_list_is_not_sent_again(self):
        editor = self.editing("risky()\n")
        editor.open("b.py", "x = 1\n")
        self.assert_marks(editor, "a.py", "1 risky")
        editor.edit("b.py", "1", "odd()")
        self.assert_marks(editor, "b.py", "1 odd")
        self.assertEqual(len(editor.publications("a.py")), 1)

    def test_half_typed_code_leaves_the_other_findings(self):
        below = model("self.sys = sys").replace("Net", "Other")
        editor = self.editing(
            model("self.os = os") + "    def forward(self, x):\n        #\n" + below
        )
        typed = "#"
        for letter in 'if f(x["a"], {1: lambda y: f"{y}"}):':
            editor.edit("a.py", typed + "\nimport", typed.lstrip("#") + letter + "\nimport")
            typed = typed.lstrip("#") + letter
            found = [each for each in editor.diagnostics("a.py") if each["severity"] < 4]
            self.assertEqual(marks(found), ["5 stored-module", "12 stored-module"], typed)

    def test_what_is_not_checked_is_said(self):
        editor = self.editing("risky()\nx = = 1\n")
        self.assert_marks(editor, "a.py", "1 risky", "2 None")
        self.assertIn("syntax error", editor.shown("a.py")[1]["message"])
        editor.open("b.py", "#" * (11 << 20))
        self.assertIn("limit of 10 MiB", editor.diagnostics("b.py")[0]["message"])

    def test_a_file_need_not_be_on_disk(self):
        editor = self.editor(self.project(FACTORY))
        for name in ("new/folder/b.py", "untitled:Untitled-1"):
            editor.open(name, model("self.os = os"))
            self.assert_marks(editor, name, "5 stored-module")

    def test_the_editors_spelling_of_a_uri_is_kept(self):
        editor = self.editing("", {"é +.py": ""})
        spelled = f"{uri_of(editor.root)}/%c3%a9%20+.py"
        editor.open(spelled, "risky()\n")
        self.assert_marks(editor, spelled, "1 risky")
        editor.notify("textDocument/didClose", {"textDocument": {"uri": editor.uri("é +.py")}})
        self.assert_marks(editor, spelled)


class Positions(ServerTest):
    def speaking(self, encoding):
        return {**CAPABILITIES, "general": {"positionEncodings": ["ebcdic", encoding, "utf-16"]}}

    def test_every_encoding_and_line_end(self):
        for encoding, line_end in (("utf-8", "\r\n"), ("utf-16", "\r"), ("utf-32", "\n")):
            text = "\ufeff'é😀'; odd('😀')\n'é😀'; fine('é',\n 1)".replace("\n", line_end)
            editor = self.editing(text, capabilities=self.speaking(encoding))
            self.assertEqual(editor.server["positionEncoding"], encoding)
            editor.edit("a.py", "fine", "risky")
            self.assertEqual(
                [editor.excerpt("a.py", each["range"]) for each in editor.diagnostics("a.py")],
                ["odd('😀')", f"risky('é',{line_end} 1)"],
            )

    def test_a_closed_file_is_measured_in_the_same_units(self):
        make = "import settings\r\nfrom net import Net\r\n'é😀'; net = Net(config=settings)\r\n"
        for encoding in ("utf-8", "utf-16"):
            project = self.project({**FACTORY, "make.py": make})
            editor = self.editor(project, capabilities=self.speaking(encoding))
            editor.open("net.py")
            (diagnostic,) = editor.diagnostics("make.py")
            self.assertEqual(editor.excerpt("make.py", diagnostic["range"]), "settings")

    def test_the_editor_has_already_applied_a_coding_comment(self):
        for coding in ("latin-1", "gbk"):
            editor = self.editing(f"# coding: {coding}\n'é中'; risky()\n")
            (diagnostic,) = editor.diagnostics("a.py")
            self.assertEqual(editor.excerpt("a.py", diagnostic["range"]), "risky()")

    def test_characters_that_json_readers_refuse_lose_no_edit(self):
        editor = self.editing("'\0'; fine()\n")
        editor.edit("a.py", "\0", "\0\ud83d")
        editor.edit("a.py", "fine", "risky")
        (diagnostic,) = editor.diagnostics("a.py")
        self.assertEqual(editor.excerpt("a.py", diagnostic["range"]), "risky()")

    def test_the_changes_of_one_message_apply_in_turn(self):
        editor = self.editing("")
        editor.texts[editor.uri("a.py")] = "a()\n"
        first, second = editor.change("a.py", "a", "b()\nc"), editor.change("a.py", "c", "odd")
        changes = [{"text": "a()\n"}, *first["contentChanges"], *second["contentChanges"]]
        editor.notify("textDocument/didChange", {**second, "contentChanges": changes})
        self.assert_marks(editor, "a.py", "2 odd")


class Hover(ServerTest):
    PAGE = "# risky\n\nA risk.\n\nAll about it.\n"

    def test_a_finding_shows_its_rules_page_once(self):
        editor = self.editing("x = risky(risky(1))\n", {"rules/risky.md": self.PAGE})
        hover = editor.hover("a.py", "1")
        self.assertEqual(hover["contents"], {"kind": "markdown", "value": self.PAGE})
        self.assertEqual(editor.excerpt("a.py", hover["range"]), "risky(risky(1))")
        self.assertIsNone(editor.hover("a.py", "x"))

    def test_so_does_a_rules_name_in_a_comment(self):
        text = "risky()  # pickleproof: ignore[risky] as agreed\n"
        editor = self.editing(text, {"rules/risky.md": self.PAGE}, capabilities={})
        self.assertEqual(
            editor.hover("a.py", "sky]")["contents"], {"kind": "plaintext", "value": self.PAGE}
        )
        self.assertIsNone(editor.hover("a.py", "risky("))
        self.assertIsNone(editor.hover("a.py", "agreed"))


class Fixing(ServerTest):
    TWO_FAULTS = model("self.é = lambda x: x", "self.b = '😀', lambda y: y")

    def test_a_fix_is_preferred_and_cures_its_finding(self):
        editor = self.editing(self.TWO_FAULTS)
        fix, comment = editor.actions("a.py", "😀", ["quickfix"])
        self.assertEqual((fix["isPreferred"], comment.get("isPreferred")), (True, None))
        editor.apply(fix)
        (left,) = editor.diagnostics("a.py")
        self.assertEqual(editor.excerpt("a.py", left["range"]), "lambda x: x")

    def test_fix_all_gives_what_the_command_line_writes(self):
        without_torch = self.TWO_FAULTS.replace("torch.nn.", "").replace(
            "import os, sys, torch", "from torch.nn import Module"
        )
        for text in (self.TWO_FAULTS.rstrip(), "\ufeff" + without_torch.replace("\n", "\r\n")):
            project = self.project({"a.py": text})
            editor = self.editor(project)
            editor.open("a.py")
            (action,) = editor.actions("a.py", "class", ["source.fixAll"])
            editor.apply(action)
            project.check("--fix")
            self.assertEqual(editor.texts[editor.uri("a.py")], project.read("a.py"))
            self.assert_marks(editor, "a.py")
            self.assertEqual(editor.actions("a.py", "class", ["source"]), [])

    def test_fix_all_takes_an_unsafe_fix_only_if_the_settings_say_so(self):
        text = model("self.fc = torch.nn.Linear(2, 2)", "self.a = lambda x: -x, lambda x: x + 1")
        text += "    def forward(self, x):\n        self.last = self.fc(x)\n"
        for setting in ("false", "true"):
            project = self.project({"a.py": text, "pickleproof.toml": f"unsafe-fixes = {setting}"})
            editor = self.editor(project)
            editor.open("a.py")
            unsafe, _, everything = editor.actions("a.py", "self.last")
            self.assertTrue(unsafe["title"].endswith("(may change behaviour)"))
            self.assertFalse(unsafe["isPreferred"])
            editor.apply(everything)
            project.check("--fix")
            self.assertEqual(editor.texts[editor.uri("a.py")], project.read("a.py"))
            self.assertEqual(".detach()" in project.read("a.py"), setting == "true")


class Suppressing(ServerTest):
    def test_the_comment_silences_the_finding_and_keeps_line_ends(self):
        editor = self.editing("if x:\r\n    risky(\r\n    )\r\n'😀'; odd(), odd()")
        for part in ("risky", "😀"):
            (action,) = editor.actions("a.py", part)
            self.assertEqual(action["kind"], "quickfix")
            self.assertIn(action["diagnostics"][0], editor.shown("a.py"))
            editor.apply(action)
        self.assert_marks(editor, "a.py")
        self.assertEqual(
            editor.texts[editor.uri("a.py")],
            "if x:\r\n    # pickleproof: ignore[risky]\r\n    risky(\r\n    )\r\n"
            "'😀'; odd(), odd()  # pickleproof: ignore[odd]",
        )

    def test_only_what_is_asked_for_and_understood_is_offered(self):
        editor = self.editing("risky()\nfine()\n")
        self.assertEqual(editor.actions("a.py", "fine"), [])
        self.assertEqual(editor.actions("a.py", "risky", ["refactor", "quick"]), [])
        editor = self.editing("risky()\n", capabilities={**CAPABILITIES, "workspace": {}})
        (action,) = editor.actions("a.py", "risky", ["quickfix"])
        self.assertEqual(list(action["edit"]["changes"]), [editor.uri("a.py")])
        self.assertNotIn("codeActionProvider", self.editing("", capabilities={}).server)


class Settings(ServerTest):
    """Unless a test says otherwise, the editor watches nothing."""

    def test_flags_override_the_settings(self):
        editor = self.editor(self.with_rules({}), "--min-level", "warning")
        editor.open("a.py", "odd()\nrisky()\n")
        self.assert_marks(editor, "a.py", "2 risky")

    def test_changed_settings_and_baselines_are_noticed(self):
        project = self.with_rules({"a.py": "risky()\n"})
        project.check("--write-baseline", "old.json")
        editor = self.editor(project)
        editor.open("a.py", "risky()\nodd()\n")
        self.assert_marks(editor, "a.py", "1 risky", "2 odd")
        project.write({"pickleproof.toml": 'queries = ["rules"]\nbaseline = "old.json"\n'})
        self.await_marks(editor, "a.py", "2 odd")
        editor.save("a.py")
        project.check("--write-baseline", "old.json")
        self.await_marks(editor, "a.py")

    def test_a_changed_pin_of_pytorch_is_noticed(self):
        project = self.project({"requirements.txt": "torch==2.3.0\n"})
        editor = self.editor(project, "--min-level", "warning")
        editor.open("a.py", model("self.random = torch.Generator()"))
        self.assertEqual(len(editor.diagnostics("a.py")), 1)
        self.assertIn("2.3 (from requirements.txt)", str(editor.received("window/logMessage")))
        project.write({"requirements.txt": "torch==2.6.0\n"})
        self.await_marks(editor, "a.py")

    def test_files_that_come_and_change_are_noticed(self):
        project = self.project({"settings.py": "", "net.py": FACTORY["net.py"]})
        editor = self.editor(project)
        editor.open("net.py")
        self.assert_marks(editor, "make.py")
        project.write(FACTORY)
        self.await_marks(editor, "make.py", "5 stored-module")
        project.write({"make.py": "#\n" + project.read("make.py")})
        self.await_marks(editor, "make.py", "6 stored-module")
        (project.root / "make.py").unlink()
        self.await_marks(editor, "make.py")

    def test_an_editor_that_can_watch_is_asked_to(self):
        watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        editor = self.editing("risky()\n", capabilities=watching)
        self.assert_marks(editor, "a.py", "1 risky")
        (request,) = editor.received("client/registerCapability")
        self.assertEqual(request["registrations"][0]["method"], "workspace/didChangeWatchedFiles")
        (editor.root / "rules/risky.scm").unlink()
        editor.notify("workspace/didChangeWatchedFiles", {"changes": []})
        self.assert_marks(editor, "a.py")

    def test_broken_settings_are_shown_once_and_can_be_mended(self):
        project = self.with_rules({"pickleproof.toml": 'querys = ["rules"]\n'})
        editor = self.editor(project)
        editor.open("a.py", "risky()\n")
        editor.open("b.py", "")
        editor.save("a.py")
        self.assert_marks(editor, "a.py")
        (message,) = editor.messages()
        self.assertIn(project.check().stderr.strip(), message)
        project.write({"pickleproof.toml": 'queries = ["rules"]\n'})
        self.await_marks(editor, "a.py", "1 risky")
        project.write({"pickleproof.toml": 'querys = ["rules"]\n'})
        editor.wait_until(lambda: len(editor.messages()) == 2)
        self.assertIn("the earlier settings hold", editor.messages()[1])
        editor.edit("a.py", "risky", "odd")
        self.assert_marks(editor, "a.py", "1 odd")

    def test_a_name_that_a_star_import_gains_is_seen(self):
        net = "from parts import *\n" + model("self.part = make()")
        editor = self.editor(
            self.project({"net.py": net, "parts.py": "def other():\n    return print\n"})
        )
        editor.open("net.py")
        self.assert_marks(editor, "net.py")
        editor.open("parts.py")
        editor.edit(
            "parts.py", "def other():\n    return print", "def make():\n    return lambda: 1"
        )
        self.await_marks(editor, "net.py", "6 local-function")

    def test_an_excluded_file_is_read_but_not_reported(self):
        project = self.project({**FACTORY, "pickleproof.toml": 'exclude = ["net.py"]\n'})
        editor = self.editor(project)
        editor.open("net.py", project.read("net.py") + "        self.torch = torch\n")
        editor.open("make.py")
        self.assert_marks(editor, "net.py")
        self.assert_marks(editor, "make.py", "5 stored-module")


class Folders(ServerTest):
    def test_each_file_has_its_nearest_settings(self):
        project = self.with_rules({"sub/b.py": ""})
        editor = self.editor(project)
        editor.open("sub/b.py", "risky()\nodd()\n")
        editor.open("a.py", "risky()\n")
        self.assert_marks(editor, "sub/b.py", "1 risky", "2 odd")
        project.write({"sub/pickleproof.toml": 'queries = ["../rules"]\nignore = ["risky"]\n'})
        self.await_marks(editor, "sub/b.py", "2 odd")
        self.assert_marks(editor, "a.py", "1 risky")

    def test_several_folders_and_a_file_outside_all(self):
        one, two, outside = self.with_rules({}), self.project(FACTORY), self.project(FACTORY)
        folders = [{"uri": uri_of(each.root), "name": ""} for each in (one, two)]
        editor = self.editor(one, workspaceFolders=folders)
        editor.open("a.py", "risky()\n")
        names = [str(each.root / "make.py") for each in (two, outside)]
        for name in names:
            editor.open(name)
        for event in ({}, {"removed": folders}, {"added": folders}):
            editor.notify("workspace/didChangeWorkspaceFolders", {"event": event})
            self.assert_marks(editor, "a.py", "1 risky")
            for name in names:
                self.assert_marks(editor, name, "5 stored-module")

    def test_a_project_that_was_left_catches_up_on_return(self):
        project = self.project(FACTORY)
        editor = self.editor(project, rootUri=None)
        editor.open("make.py")
        self.assert_marks(editor, "make.py", "5 stored-module")
        editor.close("make.py")
        self.assert_marks(editor, "make.py")
        project.write({"net.py": "Net = print\n"})
        editor.open("make.py")
        self.assert_marks(editor, "make.py")


class Notebooks(ServerTest):
    def change(self, editor, **cells):
        notebook = {"uri": editor.uri("n.ipynb"), "version": 2}
        params = {"notebookDocument": notebook, "change": {"cells": cells}}
        editor.notify("notebookDocument/didChange", params)

    def test_cells_share_their_names_and_have_their_own_diagnostics(self):
        editor = self.editor(self.with_rules({"n.ipynb": json.dumps({"cells": []})}))
        imports, definition = model("self.os = os").split("\n", 1)
        items = [
            editor.item("cell:text", "risky()", "markdown"),
            editor.item("cell:imports", f"%pip install torch\n{imports}"),
            editor.item("cell:net", definition),
        ]
        notebook = {"uri": editor.uri("n.ipynb"), "cells": [{"document": i["uri"]} for i in items]}
        editor.notify(
            "notebookDocument/didOpen", {"notebookDocument": notebook, "cellTextDocuments": items}
        )
        self.assert_marks(editor, "cell:text")
        self.assert_marks(editor, "cell:net", "4 stored-module")
        origin = editor.shown("cell:net")[0]["relatedInformation"][0]["location"]
        self.assertEqual((origin["uri"], origin["range"]["start"]["line"]), ("cell:imports", 1))

        replaced = {
            "array": {"start": 0, "deleteCount": 1, "cells": [{"document": "cell:new"}]},
            "didOpen": [editor.item("cell:new", "x = 1\nodd()")],
            "didClose": [{"uri": "cell:text"}],
        }
        edit = editor.change("cell:imports", "os, ", "")
        content = [{"document": edit["textDocument"], "changes": edit["contentChanges"]}]
        self.change(editor, structure=replaced, textContent=content)
        self.assert_marks(editor, "cell:net")
        self.assert_marks(editor, "cell:new", "2 odd")
        (action,) = editor.actions("cell:new", "odd")
        self.assertEqual(
            editor.edited(action), {"cell:new": "x = 1\nodd()  # pickleproof: ignore[odd]"}
        )
        editor.notify("notebookDocument/didClose", {"notebookDocument": notebook})
        self.assert_marks(editor, "cell:new")

    def test_a_notebook_that_is_shown_as_a_script(self):
        editor = self.editing("")
        editor.open("n.ipynb", "# %%\n!ls\nrisky()\n")
        self.assert_marks(editor, "n.ipynb", "3 risky")
