"""A small LSP client: it does what an editor does, and keeps what the editor would show.

editor = Editor(project.root).start()
editor.open("net.py")
editor.edit("net.py", "self.os = os", "pass")
assert editor.diagnostics("net.py") == []
"""

from __future__ import annotations

import json
import queue
import re
import subprocess
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from support import BINARY, SANITIZER_SIGNS, environment, uri_of

Json = Any

# A guard against hangs, far above what any answer needs.
PATIENCE_SECONDS = 60
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
LINE_END = re.compile(r"\r\n|\r|\n")
CAPABILITIES = {
    "workspace": {"workspaceEdit": {"documentChanges": True}},
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "hover": {"contentFormat": ["markdown"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
    },
}


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def framed(method: str, params: Json = None, **fields: Json) -> bytes:
    message = {"jsonrpc": "2.0", "method": method, "params": params, **fields}
    return frame(json.dumps(message).encode())


class Connection:
    """JSON-RPC with a running `pickleproof server`."""

    def __init__(self, root: Path, *flags: str, binary: Path = BINARY) -> None:
        self.root = root
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [binary, "server", *flags],
            cwd=root,
            env=environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.inbox: queue.Queue[Json] = queue.Queue()
        self.calls: list[Json] = []  # the server's notifications and requests so far
        self.last_id = 0
        self.reader = threading.Thread(target=self.read_all, daemon=True)
        self.reader.start()

    def read_all(self) -> None:
        try:
            while header := self.output.readline():
                match = re.fullmatch(rb"Content-Length: (\d+)\r\n", header)
                assert match and self.output.readline() == b"\r\n", header
                self.inbox.put(json.loads(self.output.read(int(match[1])).decode()))
        finally:
            self.inbox.put(None)

    def send(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def notify(self, method: str, params: Json = None) -> None:
        self.send(framed(method, params))

    def receive(self) -> Json:
        message = self.inbox.get(timeout=PATIENCE_SECONDS)
        assert message is not None, f"the server has ended with status {self.wait()}"
        if "method" in message:
            self.calls.append(message)
        if "method" in message and "id" in message:
            self.send(frame(json.dumps({"id": message["id"], "result": None}).encode()))
        return message

    def response(self) -> Json:
        while "method" in (message := self.receive()):
            pass
        return message

    def ask(self, method: str, params: Json = None) -> Json:
        """The whole response to a request."""
        self.last_id += 1
        self.send(framed(method, params, id=self.last_id))
        response = self.response()
        assert response["id"] == self.last_id, response
        return response

    def request(self, method: str, params: Json = None) -> Json:
        response = self.ask(method, params)
        assert "error" not in response, response
        return response["result"]

    def wait_until(self, condition: Callable[[], object]) -> None:
        """Sends nothing, so the server has to act of its own accord."""
        while not condition():
            self.receive()

    def received(self, method: str) -> list[Json]:
        return [call["params"] for call in self.calls if call["method"] == method]

    def wait(self) -> int:
        """The exit status. A crash or a sanitizer's report fails the test."""
        status = self.process.wait(PATIENCE_SECONDS)
        self.errors.seek(0)
        errors = self.errors.read().decode(errors="replace")
        assert status in (0, 1) and not any(sign in errors for sign in SANITIZER_SIGNS), errors
        return status

    def quit(self) -> None:
        with suppress(BrokenPipeError):
            self.input.close()
        try:
            self.wait()
        finally:
            self.process.kill()
            self.reader.join()
            self.output.close()
            self.errors.close()


class Editor(Connection):
    """A document's name is its path from the root, or a URI."""

    def start(self, capabilities: Json = CAPABILITIES, **params: Json) -> Editor:
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        defaults = {"processId": None, "rootUri": uri_of(self.root), "capabilities": capabilities}
        self.server = self.request("initialize", {**defaults, **params})["capabilities"]
        self.notify("initialized", {})
        return self

    def uri(self, name: str) -> str:
        return name if ":" in name else uri_of(self.root / name)

    def position(self, text: str, offset: int) -> Json:
        codec, width = CODECS[self.server["positionEncoding"]]
        lines = LINE_END.split(text[:offset])
        column = len(lines[-1].encode(codec, "surrogatepass")) // width
        return {"line": len(lines) - 1, "character": column}

    def offset(self, text: str, position: Json) -> int:
        """Fails for a position that the text does not have."""
        start: int = [0, *(end.end() for end in LINE_END.finditer(text))][position["line"]]
        codec, width = CODECS[self.server["positionEncoding"]]
        line = LINE_END.split(text[start:], maxsplit=1)[0].encode(codec, "surrogatepass")
        assert position["character"] * width <= len(line), position
        return start + len(line[: position["character"] * width].decode(codec, "surrogatepass"))

    def range_of(self, name: str, part: str) -> Json:
        text = self.texts[self.uri(name)]
        start = text.index(part)
        return {"start": self.position(text, start), "end": self.position(text, start + len(part))}

    def excerpt(self, name: str, span: Json) -> str:
        text = self.texts.get(self.uri(name)) or (self.root / name).read_bytes().decode()
        return text[self.offset(text, span["start"]) : self.offset(text, span["end"])]

    def item(self, name: str, text: str, language: str = "python") -> Json:
        """Starts a document, and returns its TextDocumentItem."""
        uri = self.uri(name)
        self.texts[uri], self.versions[uri] = text, 1
        return {"uri": uri, "languageId": language, "version": 1, "text": text}

    def change(self, name: str, old: str, new: str) -> Json:
        """Replaces the first `old`, and returns the parameters that would tell the server."""
        uri = self.uri(name)
        changes = [{"range": self.range_of(name, old), "text": new}]
        self.texts[uri] = self.texts[uri].replace(old, new, 1)
        self.versions[uri] += 1
        identifier = {"uri": uri, "version": self.versions[uri]}
        return {"textDocument": identifier, "contentChanges": changes}

    def open(self, name: str, text: str | None = None) -> None:
        text = (self.root / name).read_bytes().decode() if text is None else text
        self.notify("textDocument/didOpen", {"textDocument": self.item(name, text)})

    def edit(self, name: str, old: str, new: str) -> None:
        self.notify("textDocument/didChange", self.change(name, old, new))

    def save(self, name: str) -> None:
        text = self.texts[self.uri(name)]
        (self.root / name).write_bytes(text.encode())
        self.notify("textDocument/didSave", {"textDocument": {"uri": self.uri(name)}, "text": text})

    def close(self, name: str) -> None:
        del self.texts[self.uri(name)]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def publications(self, name: str) -> list[Json]:
        published = self.received("textDocument/publishDiagnostics")
        return [params for params in published if params["uri"] == self.uri(name)]

    def shown(self, name: str) -> list[Json]:
        """The diagnostics that have come so far."""
        return [[], *(params["diagnostics"] for params in self.publications(name))][-1]

    def diagnostics(self, name: str) -> list[Json]:
        """The diagnostics for all that has been sent: the server publishes before it hovers."""
        start = {"line": 0, "character": 0}
        self.request("textDocument/hover", {"textDocument": {"uri": "none:"}, "position": start})
        return self.shown(name)

    def messages(self) -> list[str]:
        return [params["message"] for params in self.received("window/showMessage")]

    def hover(self, name: str, part: str) -> Json:
        where = self.range_of(name, part)["start"]
        params = {"textDocument": {"uri": self.uri(name)}, "position": where}
        return self.request("textDocument/hover", params)

    def actions(self, name: str, part: str, only: list[str] | None = None) -> list[Json]:
        params = {
            "textDocument": {"uri": self.uri(name)},
            "range": self.range_of(name, part),
            "context": {"diagnostics": [], **({"only": only} if only else {})},
        }
        return list(self.request("textDocument/codeAction", params))

    def edited(self, action: Json) -> dict[str, str]:
        """The texts that the action's edits give, by URI."""
        changes = dict(action["edit"].get("changes", {}))
        for change in action["edit"].get("documentChanges", []):
            uri = change["textDocument"]["uri"]
            assert change["textDocument"]["version"] == self.versions[uri], change
            changes[uri] = change["edits"]
        return {uri: self.with_edits(self.texts[uri], edits) for uri, edits in changes.items()}

    def with_edits(self, text: str, edits: list[Json]) -> str:
        result, done = "", 0
        for edit in edits:
            start = self.offset(text, edit["range"]["start"])
            assert start >= done, f"out of order or overlapping: {edits}"
            result += text[done:start] + edit["newText"]
            done = self.offset(text, edit["range"]["end"])
        return result + text[done:]

    def apply(self, action: Json) -> None:
        for uri, text in self.edited(action).items():
            self.edit(uri, self.texts[uri], text)
