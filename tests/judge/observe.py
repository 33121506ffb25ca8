"""Run every case under the PyTorch of this interpreter and record what really happens.

Results are merged into FOLDER/observed.json under this PyTorch's "major.minor".
tests/cases/README.md describes cases and operations.
"""

from __future__ import annotations

import argparse
import copy
import fcntl
import importlib
import io
import json
import os
import re
import signal
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from record import Verdicts, find_cases, is_wanted, read_record, write_record

sys.dont_write_bytecode = True
CASE_SECONDS = 60
# Addresses, install paths and terminal colours in error messages.
UNSTABLE = re.compile(r" at 0x[0-9a-f]+| \(/[^)]*\)|(?<=File )\"/[^\"]*\"|\x1b\[[0-9;]*m")


def failure(action: Callable[[], object]) -> str | None:
    """The exception that `action` raises, as one stable line, or None."""
    try:
        action()
    except Exception as error:
        text = " ".join(str(error).split())
        return f"{type(error).__name__}: {UNSTABLE.sub('', text)[:160]}"
    return None


def save_and_load(value: object) -> None:
    buffer = io.BytesIO()
    torch.save(value, buffer)
    buffer.seek(0)
    torch.load(buffer, weights_only=False)


def copy_follows_original(case: Any) -> str | None:
    """Whether a deep copy's output changes when only the original's weights do."""
    original = case.build()
    clone = copy.deepcopy(original).eval()
    original.eval()
    inputs = case.sample()
    torch.manual_seed(0)
    before = clone(*inputs).clone()
    with torch.no_grad():
        for parameter in original.parameters():
            parameter.add_(1.0)
    torch.manual_seed(0)
    after = clone(*inputs)
    return None if torch.equal(before, after) else "the copy computes with the original's weights"


def fails_after_move(case: Any) -> str | None:
    """The meta device stands in for an accelerator."""
    model = case.build().to("meta")
    inputs = [tensor.to("meta") for tensor in case.sample()]
    return failure(lambda: model(*inputs))


def observe(case: Any) -> Verdicts:
    if not hasattr(case, "build"):
        return {"run": failure(case.main)}
    first, second = case.build(), case.build()
    seen = {
        "deepcopy": failure(lambda: copy.deepcopy(first)),
        "pickle": failure(lambda: save_and_load(second)),
    }
    if hasattr(case, "sample"):
        case.build()(*case.sample())
        if seen["deepcopy"] is None:
            seen["alias"] = copy_follows_original(case)
        if getattr(case, "MOVES", False):
            seen["move"] = fails_after_move(case)
    return seen


def observe_in_child(entry: Path) -> Verdicts:
    """A forked child keeps one case's imports and global state from the next."""
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "result.json")
        child = os.fork()
        if child == 0:
            try:
                signal.alarm(CASE_SECONDS)
                os.chdir(scratch)
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
                sys.path.insert(0, str(entry.parent))
                seen: Verdicts = {}
                problem = failure(lambda: seen.update(observe(importlib.import_module(entry.stem))))
                result.write_text(json.dumps({"unusable": problem} if problem else seen))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        if not result.exists():
            return {"unusable": "no result"}
        return dict(json.loads(result.read_text()))


def outcome(verdicts: Verdicts) -> dict[str, bool]:
    """Which operations failed. The words of an exception change with Python's version."""
    return {operation: bool(error) for operation, error in verdicts.items()}


def record(folder: Path, cases: dict[str, Path], version: str) -> None:
    seen = {}
    for name, entry in cases.items():
        seen[name] = observe_in_child(entry)
        print(name, {op: error for op, error in seen[name].items() if error} or "ok", flush=True)
    # Two versions of PyTorch may be recording at once.
    lock = os.open(folder, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    old = read_record(folder)
    table = {name: old.get(name, {}) for name in find_cases(folder)}
    for name, verdicts in seen.items():
        table[name][version] = verdicts
    write_record(folder, table)
    os.close(lock)


def verify(folder: Path, cases: dict[str, Path], version: str) -> bool:
    recorded = read_record(folder)
    differing = 0
    for name, entry in cases.items():
        seen, expected = observe_in_child(entry), recorded.get(name, {}).get(version)
        if expected is None or outcome(seen) != outcome(expected):
            print(f"{name}: recorded {expected}, but saw {seen}", flush=True)
            differing += 1
    print(f"{len(cases) - differing} of {len(cases)} cases are as recorded for PyTorch {version}")
    return not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verify", action="store_true", help="compare with the record instead")
    parser.add_argument(
        "--preload", default="", metavar="MODULES", help="import these once, and not for each case"
    )
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("parts", nargs="*", metavar="NAME_PART")
    args = parser.parse_args()
    cases = {n: entry for n, entry in find_cases(args.folder).items() if is_wanted(n, args.parts)}
    if not cases:
        parser.error("no such case")
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    for module in filter(None, args.preload.split(",")):
        importlib.import_module(module)
    version = ".".join(torch.__version__.split(".")[:2])
    if not args.verify:
        record(args.folder, cases, version)
    elif not verify(args.folder, cases, version):
        sys.exit(1)


if __name__ == "__main__":
    main()
