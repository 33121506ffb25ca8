"""Measure the language server: the time from an edit to its diagnostics, and memory over time.

The workspace is a package. One of its files is opened,
and statements are typed into its constructors one key at a time, and deleted again. So most of the
texts are half-typed, and some have a fault. CPU time and memory are read from /proc.
"""

from __future__ import annotations

import argparse
import itertools
import os
import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from lsp_client import Editor, Json

STATEMENT = "self.typed = lambda x: x.view(-1, 2)"
CONSTRUCTOR = re.compile(r" {8}super\(\).__init__\(.*\)$")
MEMORY_SAMPLES = 10


def change(line: int, start: int, end_line: int, end: int, text: str) -> Json:
    span = {
        "start": {"line": line, "character": start},
        "end": {"line": end_line, "character": end},
    }
    return {"range": span, "text": text}


def keystrokes(text: str) -> Iterator[Json]:
    lines = text.split("\n")
    below = [number + 1 for number, line in enumerate(lines) if CONSTRUCTOR.match(line)]
    for line in itertools.cycle(below):
        yield change(line, 0, line, 0, " " * 8 + "\n")
        for column, letter in enumerate(STATEMENT, 8):
            yield change(line, column, line, column, letter)
        yield change(line, 0, line + 1, 0, "")


def cpu_seconds(process: int) -> float:
    """Of all threads. Linux numbers a process's CPU clock so; /proc counts only in ticks."""
    return time.clock_gettime((~process << 3) | 2)


def resident_megabytes(process: int) -> float:
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def timed(editor: Editor, method: str, params: Json) -> tuple[float, float, int]:
    """Wall and CPU milliseconds until the document's diagnostics come, and how many those are."""
    document = params["textDocument"]
    wall, cpu = time.perf_counter(), cpu_seconds(editor.process.pid)
    editor.notify(method, params)
    while True:
        answer = editor.receive().get("params", {})
        if answer.get("uri") == document["uri"] and answer.get("version") == document["version"]:
            break
    wall, cpu = time.perf_counter() - wall, cpu_seconds(editor.process.pid) - cpu
    editor.calls.clear()
    return wall * 1e3, cpu * 1e3, sum("code" in each for each in answer["diagnostics"])


def percentiles(times: list[float]) -> str:
    median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {median:.1f} ms, 95th percentile {high:.1f} ms, slowest {max(times):.1f} ms"


def measure(editor: Editor, file: Path, edits: int, target: int) -> None:
    text = file.read_text(encoding="utf-8")
    document = editor.item(str(file), text)
    wall, cpu, found = timed(editor, "textDocument/didOpen", {"textDocument": document})
    print(f"{file.relative_to(editor.root)}, {len(text.splitlines())} lines")
    print(f"opening        {wall:.0f} ms wall, {cpu:.0f} ms CPU", flush=True)

    samples, memory = [], [resident_megabytes(editor.process.pid)]
    for count, keystroke in enumerate(itertools.islice(keystrokes(text), edits), 1):
        identifier = {"uri": document["uri"], "version": count + 1}
        params = {"textDocument": identifier, "contentChanges": [keystroke]}
        samples.append(timed(editor, "textDocument/didChange", params))
        if count % (edits // MEMORY_SAMPLES) == 0:
            memory.append(resident_megabytes(editor.process.pid))
    if max(sample[2] for sample in samples) <= found:
        sys.exit("the typed fault was never reported")
    print(f"edit, wall     {percentiles([sample[0] for sample in samples])}")
    print(f"edit, CPU      {percentiles([sample[1] for sample in samples])}")
    print(f"target         {target} ms wall at the 95th percentile")
    print(f"resident MB    {' '.join(f'{each:.1f}' for each in memory)} (over {edits} edits)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("package", type=Path)
    parser.add_argument("file", help="within the package")
    parser.add_argument("--target", type=int, default=50, help="in milliseconds")
    parser.add_argument("--edits", type=int, default=10000)
    arguments = parser.parse_args()
    package = arguments.package.resolve()
    if not package.is_dir():
        parser.error(f"{package} is not a folder")
    if arguments.edits < len(STATEMENT):
        parser.error(f"it takes {len(STATEMENT)} edits to type one statement")
    editor = Editor(package, binary=arguments.binary.resolve())
    try:
        measure(editor.start(), package / arguments.file, arguments.edits, arguments.target)
    finally:
        editor.quit()


if __name__ == "__main__":
    main()
