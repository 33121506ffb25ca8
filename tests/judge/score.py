"""Score pickleproof's findings against what PyTorch really did.

    score.py cases FOLDER [NAME_PART ...]
    score.py library TRUTH.json SITE_PACKAGES

Only errors and warnings are alarms. A note counts only as finding a library fault that needs an
option. tests/cases/README.md and tests/libraries/README.md describe the two kinds of ground truth.
"""

from __future__ import annotations

import argparse
import ast
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from record import Verdicts, find_cases, is_wanted, read_record

Finding = dict[str, Any]
Place = tuple[str, int]

CULPRIT = re.compile(r"\s*# culprit.*$")
# What a script of these families is judged on. Any other script is judged on COPYING.
OPERATION_OF_FAMILY = {
    "device": "move",
    "wrapper": "wrap",
    "safetensors": "save",
    **dict.fromkeys(("prefix", "layout", "unsaved", "meta"), "restore"),
}
COPYING = {"deepcopy", "pickle", "send", "load", "alias"}
STAGED_ENDINGS = {".py", ".yaml", ".yml", ".json", ".toml", ".txt"}
SANITIZER = re.compile(rb"Sanitizer|: runtime error: ")


class NoReportError(Exception):
    """The analyzer crashed, hung, or printed no report."""


def check(
    binary: Path, folder: Path, target: str, torch: str, seconds: int, python: Path | None = None
) -> list[Finding]:
    command = [str(binary), "check", "--output-format", "json", "--torch-version", torch, target]
    if python:
        command += ["--python", str(python.absolute())]
    try:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, timeout=seconds, check=False
        )
        # A sanitizer also exits with 1.
        if done.returncode not in (0, 1) or SANITIZER.search(done.stderr):
            said = done.stderr.decode(errors="replace")[:2000]
            raise NoReportError(f"exit {done.returncode}: {said}")
        return list(json.loads(done.stdout)["findings"])
    except (OSError, subprocess.TimeoutExpired, ValueError, KeyError) as error:
        raise NoReportError(repr(error)) from error


def alarms(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding["level"] in ("error", "warning")]


def place(located: Finding) -> Place:
    return located["path"], located["line"]


def places(finding: Finding) -> set[Place]:
    return {place(finding), *map(place, finding.get("trace", []))}


def describe(finding: Finding) -> str:
    return f"{finding['path']}:{finding['line']} {finding['rule']}"


def stage(case: Path, folder: Path) -> set[Place]:
    """Copy a case into `folder` without its marks or its name, and return the marked places."""
    sources = {"main.py": case}
    if case.is_dir():
        files = (path for path in case.rglob("*") if path.suffix in STAGED_ENDINGS)
        sources = {path.relative_to(case).as_posix(): path for path in files}
    marked = set()
    for name, source in sources.items():
        lines = source.read_text(encoding="utf-8").split("\n")
        marked |= {(name, number) for number, line in enumerate(lines, 1) if CULPRIT.search(line)}
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(
            "\n".join(CULPRIT.sub("", line) for line in lines), encoding="utf-8"
        )
    return marked


def disagreement(
    family: str, seen: Verdicts, raised: list[Finding], marked: set[Place]
) -> str | None:
    """How the alarms differ from what PyTorch did, or None where they agree."""
    failed = {operation for operation, error in seen.items() if error}
    if "run" in seen:
        tried = {OPERATION_OF_FAMILY[family]} if family in OPERATION_OF_FAMILY else COPYING
        judged = [finding for finding in raised if set(finding["breaks"]) & tried]
        predicted = {"run"} if judged else set()
    else:
        judged = [finding for finding in raised if set(finding["breaks"]) & set(seen)]
        predicted = {operation for finding in judged for operation in finding["breaks"]} & set(seen)
    if predicted and not failed:
        return f"false alarm: {describe(judged[0])}"
    if failed and not predicted:
        return f"missed: {sorted(failed)}"
    if predicted != failed:
        return f"wrong operations: said {sorted(predicted)}, PyTorch fails {sorted(failed)}"
    astray = [finding for finding in judged if place(finding) not in marked]
    return f"wrong line: {describe(astray[0])}" if astray else None


def judge_case(
    binary: Path, case: Path, observed: dict[str, Verdicts], python: Path | None = None
) -> str | None:
    """A case agrees only if it agrees under every recorded PyTorch version."""
    usable = [torch for torch, seen in observed.items() if "unusable" not in seen]
    if not usable:
        return "not recorded: no PyTorch has run it; see tests/cases/README.md"
    with tempfile.TemporaryDirectory() as scratch:
        marked = stage(case, Path(scratch))
        for torch in sorted(usable, key=lambda v: [-int(part) for part in v.split(".")]):
            try:
                raised = alarms(check(binary, Path(scratch), ".", torch, seconds=20, python=python))
            except NoReportError as error:
                return f"no report: {error}"
            if problem := disagreement(case.parent.name, observed[torch], raised, marked):
                return f"{problem} (torch {torch})"
    return None


def score_cases(args: argparse.Namespace) -> bool:
    observed = read_record(args.folder)
    names = [name for name in find_cases(args.folder) if is_wanted(name, args.parts)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = list(
            pool.map(
                lambda n: judge_case(
                    args.binary, args.folder / n, observed.get(n, {}), args.python
                ),
                names,
            )
        )
    kinds: Counter[str] = Counter()
    for name, problem in zip(names, problems):
        if problem:
            print(f"{name}: {problem}")
            kinds[problem.split(":")[0]] += 1
    agreed = len(names) - sum(kinds.values())
    rest = "".join(f", {count} {kind}" for kind, count in sorted(kinds.items()))
    print(f"{agreed} of {len(names)} cases agree with PyTorch{rest}")
    return (
        bool(names)
        and agreed >= args.at_least * len(names)
        and kinds["false alarm"] <= args.false_alarms
    )


def expand(ranges: str) -> set[int]:
    """The text 3-5,9 stands for {3, 4, 5, 9}."""
    bounds = [[int(end) for end in part.split("-")] for part in ranges.split(",") if part]
    return {line for ends in bounds for line in range(ends[0], ends[-1] + 1)}


@cache
def lines_in_functions(path: Path) -> set[int]:
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
    functions = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, kinds)]
    return {line for f in functions for line in range(f.body[0].lineno, (f.end_lineno or 0) + 1)}


def count_found(faults: list[dict[str, Any]], findings: list[Finding]) -> int:
    """How many of the faults some finding touches; prints the others."""
    reported = {spot for finding in findings for spot in places(finding)}
    missed = [
        fault for fault in faults if not reported & {(path, line) for path, line in fault["places"]}
    ]
    for fault in missed:
        print(
            f"missed: {fault['class']}.{fault['attribute']} ({fault['kind']}) in {fault['example']}"
        )
    return len(faults) - len(missed)


def score_library(args: argparse.Namespace) -> bool:
    truth = json.loads(args.truth.read_text())
    try:
        findings = check(args.binary, args.site, truth["library"], truth["torch"], seconds=600)
    except NoReportError as error:
        print(f"{truth['library']}: no report: {error}")
        return False
    raised = [f for f in alarms(findings) if {"pickle", "deepcopy"} & set(f["breaks"])]
    faulty = {(path, line) for fault in truth["faults"] for path, line in fault["places"]}
    clean = {(path, line) for path, ranges in truth["ran_clean"].items() for line in expand(ranges)}

    def ran_clean(finding: Finding) -> bool:
        steps = {
            (p, line) for p, line in places(finding) if line in lines_in_functions(args.site / p)
        }
        return place(finding) in clean and steps <= clean

    verdicts: Counter[str] = Counter()
    for finding in raised:
        verdict = (
            "true" if places(finding) & faulty else "false" if ran_clean(finding) else "unjudged"
        )
        verdicts[verdict] += 1
        if verdict != "true":
            print(f"{verdict}: {describe(finding)}")
    others = [finding for finding in alarms(findings) if finding not in raised]
    for finding in others:
        print(f"unjudged ({', '.join(finding['breaks'])}): {describe(finding)}")
    notes = [finding for finding in findings if finding["level"] == "note"]
    default = [fault for fault in truth["faults"] if "[" not in fault["example"]]
    optional = [fault for fault in truth["faults"] if "[" in fault["example"]]
    found_default, found_optional = (
        count_found(default, raised),
        count_found(optional, raised + notes),
    )
    print(
        f"{truth['library']}: found {found_default} of {len(default)} faults of default models, "
        f"{found_optional} of {len(optional)} that need an option; "
        f"alarms: {verdicts['true']} true, {verdicts['false']} false, "
        f"{verdicts['unjudged'] + len(others)} unjudged; {len(notes)} notes"
    )
    tallies = ((found_default, default), (found_optional, optional))
    enough = all(found >= args.at_least * len(faults) for found, faults in tallies)
    return enough and verdicts["false"] <= int(args.false_alarms)


def main() -> None:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument(
        "--binary", type=lambda text: Path(text).resolve(), default="build/pickleproof"
    )
    common.add_argument(
        "--at-least", type=float, default=1.0, help="share that must be right to exit 0"
    )
    common.add_argument("--false-alarms", type=int, default=0, help="most that still exit 0")
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    cases = commands.add_parser("cases", parents=[common])
    cases.add_argument("folder", type=Path)
    cases.add_argument("parts", nargs="*", metavar="NAME_PART")
    cases.add_argument("--python", type=Path, help="the environment whose packages the cases use")
    cases.set_defaults(score=score_cases)
    library = commands.add_parser("library", parents=[common])
    library.add_argument("truth", type=Path)
    library.add_argument("site", type=Path)
    library.set_defaults(score=score_library)
    args = parser.parse_args()
    sys.exit(0 if args.score(args) else 1)


if __name__ == "__main__":
    main()
