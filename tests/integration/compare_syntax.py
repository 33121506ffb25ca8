"""Compare the outline, the lowered trees and the syntax errors with CPython's.

Usage: compare_syntax.py (trees | errors) DUMP_UNIT FOLDER [--every N] [--rules FOLDER]

`trees` compares the valid files under FOLDER. `errors` damages copies of them, and compares
verdicts. The result is JSON. Run it with a recent Python, which is the judge.
"""

from __future__ import annotations

import argparse
import ast
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from expected_dump import Printer

BATCH = 100
DAMAGES_PER_FILE = 5
PIECE = re.compile(r"^( *(?:function|class|import|statement) \d+-\d+)([^:\n]*):", re.MULTILINE)
ANNOTATION = re.compile(r'(?<=\(annotated) "[^"]*"|(?<=\w):"[^"]*"|("[^"]*")')
# Where the lowered text differs by design: `\N{...}` stays as it is, and f"{x=}" has no "x=".
UNDECODED = re.compile(rb"\\N\{|\{[^{}\n]*[^=!<>]= *(![rsa])?[:}]")
TOKEN = re.compile(rb"\w+|\n *|[^\w\s]")
INSERTIONS = b'( ) [ ] { } , : = . \' " """ if else for in not def return lambda * + x 1 \n \t'


def parsed(text: bytes) -> ast.Module | SyntaxError:
    try:
        return ast.parse(text)
    except SyntaxError as error:
        return error


def valid_files(folder: Path, every: int) -> Iterator[tuple[Path, bytes, ast.Module]]:
    """Each file with its text as the analyzer sees it: UTF-8 with LF line ends."""
    paths = [p for p in folder.rglob("*.py") if "site-packages" not in p.relative_to(folder).parts]
    for path in sorted(paths)[::every]:
        tree = parsed(path.read_bytes())
        if isinstance(tree, ast.Module):
            with tokenize.open(path) as stream:
                yield path, stream.read().encode(), tree


def run(command: list[str], paths: list[Path]) -> list[str]:
    names = "".join(f"{path}\n" for path in paths).encode()
    output = subprocess.run(command, input=names, stdout=subprocess.PIPE, check=True).stdout
    return output.decode().split("\f")[:-1]


def batches(folder: Path, every: int) -> Iterator[list[tuple[Path, bytes, ast.Module]]]:
    files = valid_files(folder, every)
    while batch := [file for _, file in zip(range(BATCH), files, strict=False)]:
        yield batch


def tree_difference(text: bytes, tree: ast.Module, dump: str) -> str | None:
    printer = Printer(text)
    wanted = printer.unit(tree)
    actual = ANNOTATION.sub(r"\1", PIECE.sub(r"\1:", dump)).strip()
    if UNDECODED.search(text):
        wanted, actual = (re.sub(r' ?b?"[^"]*"', "", side) for side in (wanted, actual))
        wanted, actual = (re.sub(r"formatted |[()]", "", side) for side in (wanted, actual))
    if wanted != actual:
        at = len(os.path.commonprefix([wanted, actual]))
        near = slice(max(at - 80, 0), at + 80)
        return f"wanted {wanted[near]!r}, not {actual[near]!r}"
    for (piece, listed), names in zip(PIECE.findall(dump), printer.bound, strict=True):
        if not names <= set(listed.split()):
            return f"{piece} should bind {sorted(names)}, not{listed}"
    return None


def compare_trees(command: list[str], folder: Path, every: int) -> dict[str, object]:
    count, differences = 0, {}
    for batch in batches(folder, every):
        dumps = run(command, [path for path, _, _ in batch])
        count += len(batch)
        for (path, text, tree), dump in zip(batch, dumps, strict=True):
            if difference := tree_difference(text, tree, dump):
                differences[path.relative_to(folder).as_posix()] = difference
    return {"files": count, "differences": differences}


def damaged(text: bytes, chance: random.Random) -> bytes:
    """The text with one token dropped, doubled, replaced, indented or given a neighbour."""
    found = chance.choice(list(TOKEN.finditer(b"\n" + text)))
    token, other = found[0], chance.choice(INSERTIONS.split(b" "))
    new = chance.choice([b"", token * 2, other, token + b" ", token + b" " + other + b" "])
    return (found.string[: found.start()] + new + found.string[found.end() :]).removeprefix(b"\n")


def compare_errors(command: list[str], folder: Path, every: int) -> dict[str, object]:
    chance = random.Random(1)
    counts: Counter[str] = Counter()
    missed, false_reports = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for batch in batches(folder, every):
            originals = [text for _, text, _ in batch if text.isascii()]
            texts = [damaged(text, chance) for text in originals * DAMAGES_PER_FILE]
            paths = [Path(scratch, f"{i}.py") for i in range(len(texts))]
            for path, text in zip(paths, texts, strict=True):
                path.write_bytes(text)
            for text, said in zip(texts, run(command, paths), strict=True):
                error = parsed(text)
                if not isinstance(error, SyntaxError):
                    counts["valid"] += 1
                    false_reports += [said] if said else []
                    continue
                counts["broken"] += 1
                counts["caught"] += bool(said)
                counts["same_line"] += f"problem {error.lineno}:" in said
                counts["one_report"] += said.count("\n") == 1
                missed += [] if said else [f"{error.msg}: {error.text}"]
    return {**counts, "missed": missed, "false_reports": false_reports}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("mode", choices=["trees", "errors"])
    parser.add_argument("program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth file")
    parser.add_argument("--rules", nargs="*", default=[], help="folders of rules to load")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    compare = compare_trees if given.mode == "trees" else compare_errors
    command = [given.program, "dump" if given.mode == "trees" else "problems", *given.rules]
    json.dump(compare(command, given.folder, given.every), sys.stdout, indent=1)


if __name__ == "__main__":
    main()
