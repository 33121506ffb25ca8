"""Measure pickleproof against its peers and its targets. `make bench` runs this.

The peers and libraries are pinned, and installed on first use where the integration tests keep
their tools. The commands of a row take turns, after one run each that is not counted, and the
medians are printed. A missed target is marked, and does not change the exit status.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "integration"))

import growth  # noqa: E402
from tools import KITS, Kit, kit, library, pip, pip_sources, program  # noqa: E402

KITS["ast-grep"] = Kit(pip, "ast-grep-cli==0.45.0", "ast-grep")
KITS["torchfix"] = Kit(pip, "torchfix==0.7.0", "torchfix")
KITS["ty"] = Kit(pip, "ty==1.5.0", "ty")
KITS["mmpretrain"] = Kit(pip_sources, "mmpretrain==1.2.0")
KITS["sympy"] = Kit(pip_sources, "sympy==1.14.0")
KITS["x-transformers"] = Kit(pip_sources, "x-transformers==2.35.4")

CORES = 2
RUNS, QUICK_RUNS = 5, 1
# A run of a few milliseconds is repeated this many times as often.
BRIEF_FACTOR = 20
EDITS, QUICK_EDITS = 1000, 50
GROWTH, GROWTH_TARGET = 10, 12
# The first loads a checkpoint, which any save of the library could have written.
MODEL_FILE = "transformers/models/wav2vec2/modeling_wav2vec2.py"
PLAIN_MODEL_FILE = "transformers/models/bert/modeling_bert.py"
# The package, the file that is edited in it, and the target in milliseconds.
EDITED = (
    ("transformers", "models/wav2vec2/modeling_wav2vec2.py", 50),
    ("x-transformers", "x_transformers.py", 200),
)
SMALL_FILE = growth.HEAD + growth.MODEL
ONE_MODEL = HERE.parent / "projects/package/keyword_spotter.py"
TORCHFIX_SUBSET = "timm/loss"
OWN_RULE = """((call) @origin (#calls? @origin "redis.Redis") (#set! breaks "deepcopy pickle"))"""
CUT_SHORT = "reached its limit on"

Command = list["str | Path"]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


@dataclass(frozen=True)
class Bench:
    build: Path
    is_quick: bool

    def check(self, *arguments: str) -> Command:
        return [self.build / "pickleproof", "check", "--isolated", *arguments]

    def report(self, folder: Path, path: str) -> dict[str, Any]:
        command = self.check("--output-format", "json", path)
        return dict(json.loads(output(command, folder)))

    def cost(self, command: Command, folder: Path) -> Cost:
        said = output([self.build / "tests/bench/measure", *command], folder)
        cpu, wall, peak = map(float, said.split())
        return Cost(cpu, wall, peak / 1e6)

    def compare(self, folder: Path, commands: Mapping[str, Command], factor: int = 1) -> list[Cost]:
        """Prints the median cost of each command, and the first one's CPU time as a share of it."""
        runs = (QUICK_RUNS if self.is_quick else RUNS) * factor
        uncounted = 0 if self.is_quick else 1
        turns = [
            [self.cost(command, folder) for command in commands.values()]
            for _ in range(uncounted + runs)
        ]
        costs = [Cost(*map(statistics.median, zip(*own))) for own in zip(*turns[uncounted:])]
        print(f"  {'':28}{'CPU ms':>10}{'wall ms':>10}{'peak MB':>10}{'first/this':>12}")
        for name, cost in zip(commands, costs):
            figures = f"{cost.cpu * 1e3:10.1f}{cost.wall * 1e3:10.1f}{cost.megabytes:10.1f}"
            print(f"  {name:28}{figures}{costs[0].cpu / cost.cpu:12.3f}")
        return costs


def output(command: Command, folder: Path) -> str:
    """Each of the tools exits with 1 if it finds something."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1) or "Traceback (most" in done.stderr:
        sys.exit(f"`{' '.join(map(str, command))}` exited with {done.returncode}:\n{done.stderr}")
    return done.stdout


def ruff(path: str) -> Command:
    return [program("ruff"), "check", "--no-cache", "--isolated", path]


def verdict(what: str, figure: float, most: float) -> None:
    print(f"  {what}: {figure:.3g}, target at most {most}: {'met' if figure <= most else 'MISSED'}")


def tally(report: dict[str, Any], what: str = "") -> None:
    cut = sum(CUT_SHORT in problem["message"] for problem in report["problems"])
    counts = f"{report['files_checked']} files, {len(report['findings'])} findings"
    print(f"  {what}{counts}, {cut} roots cut short by a limit")


def write(folder: Path, files: Mapping[str, str]) -> None:
    # The settings file keeps a check from reading the projects beside this one.
    for name, text in {**files, "pyproject.toml": ""}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def whole_library(bench: Bench, name: str) -> Cost:
    commands = {"pickleproof": bench.check(name), "ruff": ruff(name)}
    if not bench.is_quick:
        commands["ty"] = [program("ty"), "check", "--exit-zero", "--quiet", name]
        commands["ast-grep"] = [program("ast-grep"), "scan", "--rule", HERE / "ast-grep.yml", name]
    # This also brings the files into memory.
    tally(bench.report(library(name), name))
    ours, theirs, *_ = bench.compare(library(name), commands)
    verdict("CPU time / ruff's", ours.cpu / theirs.cpu, 2)
    return ours


def transformers(bench: Bench) -> None:
    ours = whole_library(bench, "transformers")
    verdict("peak MB", ours.megabytes, 300)
    verdict("wall time / CPU time", ours.wall / ours.cpu, 0.6)


def model_file(bench: Bench, file: str) -> None:
    site = library("transformers")
    named, whole = (
        [each for each in bench.report(site, path)["findings"] if each["path"] == file]
        for path in (file, "transformers")
    )
    commands = {"pickleproof, one file": bench.check(file), "ruff, all": ruff("transformers")}
    ours, theirs = bench.compare(site, commands)
    verdict("CPU time / ruff's", ours.cpu / theirs.cpu, 0.3)
    same = "met" if named == whole else "MISSED"
    print(f"  {len(named)} findings in {file}, target those of a whole run: {same}")


def own_rule(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch), {"stored-client.scm": OWN_RULE})
        for name, path in (("timm", "timm"), ("transformers", MODEL_FILE)):
            commands = {
                f"{name}, own rule": bench.check("--queries", scratch, path),
                "without": bench.check(path),
            }
            ours, plain = bench.compare(library(name), commands)
            verdict("CPU time / that without the rule", ours.cpu / plain.cpu, 1.2)


def no_models(bench: Bench) -> None:
    tally(bench.report(library("sympy"), "sympy"))
    bench.compare(library("sympy"), {"pickleproof": bench.check("sympy"), "ruff": ruff("sympy")})


def small_file(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch), {"net.py": SMALL_FILE})
        commands = {"pickleproof": bench.check("net.py"), "ruff": ruff("net.py")}
        ours, theirs = bench.compare(Path(scratch), commands, BRIEF_FACTOR)
    verdict("wall time / ruff's", ours.wall / theirs.wall, 2)
    verdict("CPU time / ruff's", ours.cpu / theirs.cpu, 2)


def one_model(bench: Bench) -> None:
    """A small project that builds a model of transformers, whose source is then read."""
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch), {"train.py": ONE_MODEL.read_text(encoding="utf-8")})
        check = bench.check("--python", str(kit("projects")), scratch)
        tally(json.loads(output([*check, "--output-format", "json"], Path(scratch))))
        commands = {"pickleproof, one model": check, "ruff, all": ruff("transformers")}
        ours, theirs = bench.compare(library("transformers"), commands)
    verdict("CPU time / ruff's", ours.cpu / theirs.cpu, 0.3)


def with_environment(bench: Bench) -> None:
    """The libraries as projects, while what they import is installed."""
    for name in ("transformers", "timm"):
        check = bench.check("--python", str(kit("projects")), name)
        ours, theirs = bench.compare(
            library(name), {f"pickleproof {name}": check, "ruff": ruff(name)}
        )
        verdict("CPU time / ruff's", ours.cpu / theirs.cpu, 2)


def configurations(bench: Bench) -> None:
    """mmpretrain as its repository is laid out. The wheel has the other folders in `.mim`."""
    package = library("mmpretrain") / "mmpretrain"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(package, folder / package.name, ignore=shutil.ignore_patterns(".mim"))
        for name in ("configs", "tools"):
            shutil.copytree(package / ".mim" / name, folder / name)
        write(folder, {})
        check = bench.check("--python", str(kit("projects")), ".")
        report = json.loads(output([*check, "--output-format", "json"], folder))
        tally(report, f"{len(list(folder.glob('configs/**/*.py')))} configurations, ")
        ours, theirs = bench.compare(folder, {"pickleproof": check, "ruff": ruff(".")})
    verdict("CPU time / ruff's", ours.cpu / theirs.cpu, 3)


def scaling(bench: Bench, project: Callable[[int], dict[str, str]], size: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        commands = {}
        for count in (size * GROWTH, size):
            write(Path(scratch, str(count)), project(count))
            tally(bench.report(Path(scratch), str(count)), f"{count} {project.__name__}: ")
            commands[f"{count} {project.__name__}"] = bench.check(str(count))
        large, small = bench.compare(Path(scratch), commands)
    verdict("growth of CPU time", large.cpu / small.cpu, GROWTH_TARGET)
    verdict("growth of memory", large.megabytes / small.megabytes, GROWTH_TARGET)


def torchfix(bench: Bench) -> None:
    commands: dict[str, Command] = {
        f"pickleproof {TORCHFIX_SUBSET}": bench.check(TORCHFIX_SUBSET),
        f"TorchFix {TORCHFIX_SUBSET}": [program("torchfix"), TORCHFIX_SUBSET],
    }
    bench.compare(library("timm"), commands)


def server(bench: Bench) -> None:
    script: Command = [sys.executable, "-B", HERE / "server.py"]
    edits = f"--edits={QUICK_EDITS if bench.is_quick else EDITS}"
    for package, file, target in EDITED:
        folder = library(package) / package.replace("-", "_")
        arguments: Command = [folder, file, f"--target={target}"]
        subprocess.run([*script, bench.build / "pickleproof", *arguments, edits], check=True)


ROWS: dict[str, Callable[[Bench], object]] = {
    "transformers": transformers,
    "timm": partial(whole_library, name="timm"),
    "diffusers": partial(whole_library, name="diffusers"),
    "model-file": partial(model_file, file=PLAIN_MODEL_FILE),
    "loading-file": partial(model_file, file=MODEL_FILE),
    "own-rule": own_rule,
    "no-models": no_models,
    "small-file": small_file,
    "one-model": one_model,
    "with-environment": with_environment,
    "configurations": configurations,
    "more-files": partial(scaling, project=growth.files, size=500),
    "more-functions": partial(scaling, project=growth.functions, size=500),
    "deeper-classes": partial(scaling, project=growth.classes, size=50),
    "more-folders": partial(scaling, project=growth.folders, size=200),
    "more-scripts": partial(scaling, project=growth.scripts, size=200),
    "more-notebooks": partial(scaling, project=growth.notebooks, size=200),
    "more-heirs": partial(scaling, project=growth.heirs, size=200),
    "more-findings": partial(scaling, project=growth.findings, size=200),
    "torchfix": torchfix,
    "server": server,
}


def keep_to_two_cores() -> int:
    """Returns how many the tools will see. macOS has no way to hold them to fewer than all."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--quick", action="store_true", help="one run each, and fewer edits")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"no row is called {unknown[0]}; there are: {', '.join(ROWS)}")
    bench = Bench(arguments.build.resolve(), arguments.quick)
    print(f"{keep_to_two_cores()} cores, load {os.getloadavg()[0]:.1f} at the start")
    for name in arguments.rows or ROWS:
        print(f"\n{name}", flush=True)
        ROWS[name](bench)


if __name__ == "__main__":
    main()
