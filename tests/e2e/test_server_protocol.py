"""The language server against an editor that is hasty, careless or gone."""

import json
import re
import subprocess
import sys

from lsp_client import Connection, frame, framed
from samples import model
from support import BINARY, posix_only, uri_of
from test_server import ServerTest

START = {"line": 0, "character": 0}


def hover_at_start(uri, id):
    return framed("textDocument/hover", {"textDocument": {"uri": uri}, "position": START}, id=id)


class Lifecycle(ServerTest):
    def test_the_flag_that_clients_pass_by_habit_is_accepted(self):
        server = Connection(self.project().root, "--stdio")
        self.addCleanup(server.quit)
        self.assertIn("capabilities", server.request("initialize", {"capabilities": {}}))

    def connect(self):
        connection = Connection(self.project().root)
        self.addCleanup(connection.quit)
        return connection

    def test_messages_out_of_order(self):
        server = self.connect()
        server.notify("textDocument/didOpen", {"textDocument": {"uri": "a:", "text": "x = = 1"}})
        self.assertEqual(server.ask("shutdown")["error"]["code"], -32002)
        self.assertEqual(server.ask("initialize", [])["error"]["code"], -32602)
        self.assertEqual(server.request("initialize", {})["serverInfo"]["name"], "pickleproof")
        self.assertEqual(server.ask("initialize", {})["error"]["code"], -32600)
        server.send(hover_at_start("a:", "text id"))
        self.assertEqual(server.response(), {"jsonrpc": "2.0", "id": "text id", "result": None})
        self.assertIsNone(server.request("shutdown"))
        self.assertEqual(server.ask("textDocument/hover")["error"]["code"], -32600)
        server.notify("exit")
        self.assertEqual((server.wait(), server.calls), (0, []))

    def test_exit_without_shutdown_fails(self):
        server = self.connect()
        server.notify("exit")
        self.assertEqual(server.wait(), 1)

    def test_requests_are_answered_before_the_end_of_input_is_obeyed(self):
        project = self.with_rules({})
        uri = uri_of(project.root / "a.py")
        opened = framed("textDocument/didOpen", {"textDocument": {"uri": uri, "text": "risky()"}})
        session = framed("initialize", {}, id=1) + opened + hover_at_start(uri, 2)
        for ending, status in ((b"", 1), (framed("shutdown", id=3) + b"Content-Length: 9", 0)):
            result = project.run("server", stdin=session + ending)
            self.assertEqual((result.status, result.stderr), (status, ""))
            self.assertIn('"id":2,"result":{"contents"', result.stdout)

    @posix_only
    def test_the_server_leaves_when_the_editor_is_gone(self):
        with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
            editor = self.editing("risky()\n", processId=parent.pid)
            self.assert_marks(editor, "a.py", "1 risky")
            parent.communicate(b"\n")
        self.assertEqual(editor.wait(), 1)
        # An id that was never seen alive belongs to another machine.
        self.assert_marks(self.editing("risky()\n", processId=parent.pid), "a.py", "1 risky")

    def test_a_path_is_refused(self):
        self.assert_refused(self.project().run("server", "a.py"), "takes no paths")


class BadMessages(ServerTest):
    def test_each_gets_its_error_and_the_server_goes_on(self):
        editor = self.editing("risky()\n")
        for data, id, code in (
            (frame(b"{"), None, -32700),
            (frame(b""), None, -32700),
            (frame(b"[" * 100000), None, -32700),
            (b"Content-Length: x\r\n\r\n{}", None, -32700),
            (b"hello\n", None, -32700),
            (frame(b" " * (33 << 20)), None, -32600),
            (b"Content-Length: 99999999999999999999999\r\n\r\n", None, -32600),
            (frame(b"[]"), None, -32600),
            (frame(b'{"id": 7, "method": "shutdown"}'), 7, -32600),
            (frame(b'{"jsonrpc": "2.0", "id": 7, "method": 1}'), 7, -32600),
            (framed("shutdown", id=[7]), None, -32600),
            (framed("textDocument/rename", id=7), 7, -32601),
            (framed("exit", id=7), 7, -32601),
            (framed("textDocument/hover", {"textDocument": 1}, id=7), 7, -32602),
            (framed("textDocument/codeAction", None, id=7), 7, -32602),
        ):
            with self.subTest(data[:60]):
                editor.send(data)
                response = editor.response()
                self.assertEqual((response["id"], response["error"]["code"]), (id, code))
                self.assert_marks(editor, "a.py", "1 risky")

    def test_odd_notifications_and_responses_get_no_answer(self):
        editor = self.editing("risky()\n")
        kinds = [f"{kind}Document/did" for kind in ("text", "notebook")]
        methods = [kind + what for kind in kinds for what in ("Open", "Change", "Save", "Close")]
        unknown = {"textDocument": {"uri": "file:///none.py"}, "notebookDocument": {"uri": 1}}
        for method in (*methods, "workspace/didChangeWorkspaceFolders", "shutdown", "$/what"):
            for params in (None, [1], unknown):
                editor.notify(method, params)
        editor.send(frame(json.dumps({"jsonrpc": "2.0", "id": 99, "result": 1}).encode()))
        self.assert_marks(editor, "a.py", "1 risky")

    def test_an_edit_of_an_older_version_is_dropped(self):
        editor = self.editing("risky()\n")
        old = {"uri": editor.uri("a.py"), "version": 0}
        editor.notify(
            "textDocument/didChange", {"textDocument": old, "contentChanges": [{"text": ""}]}
        )
        self.assert_marks(editor, "a.py", "1 risky")

    def test_nothing_is_offered_for_a_text_that_has_lost_an_edit(self):
        editor = self.editing("risky()\n")
        params = editor.change("a.py", "risky", "\nodd")
        params["contentChanges"][0]["range"]["start"]["line"] = -1
        editor.notify("textDocument/didChange", params)
        self.assert_marks(editor, "a.py")
        self.assertEqual(editor.actions("a.py", "\nodd"), [])
        self.assertIn("save or reopen", editor.messages()[0])
        editor.save("a.py")
        self.assert_marks(editor, "a.py", "2 odd")


class Haste(ServerTest):
    """Each burst is one write that a pipe takes whole, so the server finds all of it waiting."""

    def test_a_burst_of_edits_is_checked_once(self):
        editor = self.editing("risky()\n")
        self.assert_marks(editor, "a.py", "1 risky")
        edits = [editor.change("a.py", "r", "\nr") for _ in range(10)]
        editor.send(b"".join(framed("textDocument/didChange", edit) for edit in edits))
        self.assert_marks(editor, "a.py", "11 risky")
        self.assertEqual([each["version"] for each in editor.publications("a.py")], [1, 11])

    def test_a_request_amid_a_burst_starts_no_check(self):
        editor = self.editing("risky()\n")
        self.assert_marks(editor, "a.py", "1 risky")
        edits = [framed("textDocument/didChange", editor.change("a.py", ")", " )")) for _ in "12"]
        editor.send(hover_at_start(editor.uri("a.py"), "amid").join(edits))
        self.assertIsNone(editor.response()["result"])
        self.assert_marks(editor, "a.py", "1 risky")
        self.assertEqual([each["version"] for each in editor.publications("a.py")], [1, 3])

    def test_a_cancelled_request_is_answered_as_such(self):
        editor = self.editing("fine()\n")
        editor.send(
            framed("textDocument/didChange", editor.change("a.py", "fine", "risky"))
            + hover_at_start(editor.uri("a.py"), 99)
            + framed("$/cancelRequest", {"id": 99})
        )
        self.assertEqual(editor.response()["error"]["code"], -32800)
        self.await_marks(editor, "a.py", "1 risky")

    def test_an_edit_cancels_the_check_that_is_running(self):
        project = self.project()
        uri = uri_of(project.root / "a.py")
        text = "".join(model("self.os = os").replace("Net", f"Net{n}") for n in range(200))
        opened = {"textDocument": {"uri": uri, "version": 1, "text": text}}
        # A file is always ready to be read, so there is no race. The edit is more than the server
        # reads ahead at once, so it sees all of it only after the hover has started a check.
        edit = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": ""}]}
        session = (
            framed("initialize", {}, id=1)
            + framed("textDocument/didOpen", opened)
            + hover_at_start(uri, 2)
            + framed("textDocument/didChange", edit, padding=" " * (5 << 20))
            + hover_at_start(uri, 3)
            + framed("shutdown", id=4)
        )
        project.write({"session": session})
        with (project.root / "session").open("rb") as stdin:
            output = subprocess.check_output([BINARY, "server"], stdin=stdin, cwd=project.root)
        self.assertEqual(re.findall(rb'"version":(\d+),"diagnostics"', output), [b"2"])
