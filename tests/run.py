"""Run the tests in parallel, print only what fails, and end with "N passed, N failed".

A test's name is like unit/map_test, fuzz/outline, e2e/test_cli.Flags, cases/module or
integration/test_wheel.Wheel. `make test` builds the programs first.
"""

from __future__ import annotations

import argparse
import importlib
import io
import os
import re
import subprocess
import sys
import time
import traceback
import unittest
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path

TESTS = Path(__file__).resolve().parent
sys.path[:0] = [str(TESTS / folder) for folder in ("e2e", "judge")]

from record import Verdicts, find_cases, read_record  # noqa: E402
from score import judge_case  # noqa: E402

ROOT = TESTS.parent
PROGRAM_SECONDS = 600
# The end-to-end tests of what a system can change. wine is slow to start a program.
UNDER_WINE = "baselines command_line crash files fixing reports server server_protocol"
UNDER_WINE += " user_queries windows"
TALLY = re.compile(r"^(\d+) passed, (\d+) failed\n\Z", re.MULTILINE)


@dataclass
class Outcome:
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    output: str = ""
    seconds: float = 0


Job = tuple[str, Callable[[], Outcome]]


def run_program(*command: str | Path) -> Outcome:
    """A C test program ends with its own tally. Leaks are reported after that, by the status."""
    done = subprocess.run(
        command, cwd=ROOT, capture_output=True, timeout=PROGRAM_SECONDS, check=False
    )
    stdout, stderr = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    stdout = stdout.replace("\r\n", "\n")
    tally = TALLY.search(stdout)
    passed, failed = map(int, tally.groups()) if tally else (0, 0)
    if done.returncode or not passed:
        failed = max(failed, 1)
    output = f"{TALLY.sub('', stdout)}{stderr}exit status {done.returncode}\n"
    return Outcome(passed, failed, output=output if failed else "")


def run_class(module: str, name: str) -> Outcome:
    suite = unittest.defaultTestLoader.loadTestsFromName(name, importlib.import_module(module))
    result = unittest.TextTestRunner(io.StringIO(), buffer=True).run(suite)
    faults = result.failures + result.errors
    # A test fails once, however many of its subtests do.
    failed = {getattr(test, "test_case", test).id() for test, _ in faults}
    failed |= {test.id() for test in result.unexpectedSuccesses}
    output = "".join(f"{test}\n{trace}\n" for test, trace in faults)
    # A test that is for another build says "only ...", and is not worth a line.
    skips = [(test, reason) for test, reason in result.skipped if not reason.startswith("only ")]
    output += "".join(f"skipped {test}: {reason}\n" for test, reason in skips)
    passed = max(0, result.testsRun - len(failed) - len(result.skipped))
    return Outcome(passed, len(failed), len(result.skipped), output)


def run_case(binary: Path, name: str, observed: dict[str, Verdicts]) -> Outcome:
    problem = judge_case(binary, TESTS / "cases" / name, observed)
    return Outcome(failed=1, output=f"  {problem}\n") if problem else Outcome(passed=1)


def unit_jobs(build: Path, under_wine: bool = False) -> Iterator[Job]:
    for source in sorted(TESTS.glob("unit/*_test.c")):
        program = build / "tests/unit" / source.stem
        command = ["wine", f"{program}.exe"] if under_wine else [str(program)]
        yield f"unit/{source.stem}", partial(run_program, *command)


def fuzz_jobs(build: Path) -> Iterator[Job]:
    for source in sorted(TESTS.glob("fuzz/*.c")):
        if source.stem != "replay":
            inputs = sorted(TESTS.glob(f"fuzz/inputs/{source.stem}/*"))
            program = build / "tests/fuzz" / source.stem
            yield f"fuzz/{source.stem}", partial(run_program, program, *inputs)


def python_jobs(folder: str) -> Iterator[Job]:
    """One job for each class, so that its fixtures are made once."""
    for path in sorted(TESTS.glob(f"{folder}/test_*.py")):
        try:
            module = importlib.import_module(path.stem)
        except Exception:
            yield f"{folder}/{path.stem}", partial(Outcome, failed=1, output=traceback.format_exc())
            continue
        if Path(str(module.__file__)) != path:
            sys.exit(f"{path} has the same name as {module.__file__}; rename one")
        for name, value in vars(module).items():
            is_class = isinstance(value, type) and issubclass(value, unittest.TestCase)
            if is_class and value.__module__ == path.stem:
                yield f"{folder}/{path.stem}.{name}", partial(run_class, path.stem, name)


def case_jobs(binary: Path) -> Iterator[Job]:
    observed = read_record(TESTS / "cases")
    for name in find_cases(TESTS / "cases"):
        yield f"cases/{name}", partial(run_case, binary, name, observed.get(name, {}))


def start_wine(binary: Path) -> None:
    """Makes `binary` a script that runs the .exe, with a Windows of its own beside it."""
    binary.write_text('#!/bin/sh\nexec wine "$0.exe" "$@"\n')
    binary.chmod(0o755)
    prefix = Path(os.environ.setdefault("WINEPREFIX", str(binary.with_name("wine"))))
    prefix.mkdir(exist_ok=True)
    os.environ.update(WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=", LC_ALL="C.UTF-8")
    # Its services would hold on to the pipes of whichever test started them. They end once idle.
    for command in (["wineserver", "-p20"], ["wineboot"]):
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)


def attempt(job: Callable[[], Outcome]) -> Outcome:
    started = time.monotonic()
    try:
        outcome = job()
    except Exception:
        outcome = Outcome(failed=1, output=traceback.format_exc())
    outcome.seconds = time.monotonic() - started
    return outcome


def run_jobs(jobs: list[Job], workers: int, slow: float) -> Outcome:
    total = Outcome()
    with ProcessPoolExecutor(workers) as pool:
        names = {pool.submit(attempt, job): name for name, job in jobs}
        for future in as_completed(names):
            name, outcome = names[future], future.result()
            if outcome.output:
                heading = "FAILED" if outcome.failed else "in"
                print(f"{heading} {name}\n{outcome.output}", end="", flush=True)
            if outcome.seconds >= slow:
                print(f"{outcome.seconds:5.0f} s  {name}", flush=True)
            total.passed += outcome.passed
            total.failed += outcome.failed
            total.skipped += outcome.skipped
    return total


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="run the tests whose name holds one of these")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="where the programs are")
    parser.add_argument("--integration", action="store_true", help="run tests/integration instead")
    parser.add_argument("--wine", action="store_true", help="the programs are for Windows")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: one per core")
    parser.add_argument(
        "--slow", type=float, default=float("inf"), help="name what takes this many seconds"
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    build = arguments.build.resolve()
    binary = build / "pickleproof"
    os.environ["PICKLEPROOF"] = str(binary)
    os.environ.setdefault("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1")
    if arguments.integration:
        sys.path.insert(0, str(TESTS / "integration"))
        jobs = list(python_jobs("integration"))
    elif arguments.wine:
        start_wine(binary)
        files = tuple(f"e2e/test_{name}." for name in UNDER_WINE.split())
        jobs = [job for job in python_jobs("e2e") if job[0].startswith(files)]
        jobs += [*unit_jobs(build, under_wine=True), *case_jobs(binary)]
    else:
        jobs = [*python_jobs("e2e"), *unit_jobs(build), *fuzz_jobs(build), *case_jobs(binary)]
    if arguments.parts:
        jobs = [job for job in jobs if any(part in job[0] for part in arguments.parts)]
    total = run_jobs(jobs, arguments.jobs, arguments.slow)
    print(f"{total.passed} passed, {total.failed} failed")
    sys.exit(1 if total.failed or not total.passed + total.skipped else 0)


if __name__ == "__main__":
    main()
