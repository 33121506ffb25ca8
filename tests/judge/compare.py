"""Run programs before and after a change under the PyTorch of this interpreter, and compare them.

Each argument is a folder that holds `before/main.py` and `after/main.py`. A program is a case as
tests/cases/README.md describes it, or only defines the model `Net`. For each folder this prints a
line of JSON: the operations that fail `before` and `after`, and what `differs` between the two.
"""

from __future__ import annotations

import importlib
import json
import os
import pickle
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from observe import CASE_SECONDS, failure, observe, save_and_load

PASSES = 2  # the second shows what the first has used up or left behind


def completed(program: Any) -> Any:
    """Makes a case of a program that only defines `Net`."""
    if hasattr(program, "main") or hasattr(program, "build"):
        return program

    def sample() -> tuple[torch.Tensor]:
        return (torch.linspace(-1, 1, 8).view(2, 4),)

    def build() -> Any:
        model = program.Net()
        model(*sample())
        return model

    return SimpleNamespace(build=build, sample=sample, MOVES=True)


def numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: numbers(item) for key, item in value.items()}
    if isinstance(value, (tuple, list)):
        return [numbers(item) for item in value]
    return value.tolist() if isinstance(value, torch.Tensor) else value


def behaviour(case: Any, model: Any) -> dict[str, Any]:
    torch.manual_seed(1)
    outputs = [model(*case.sample()) for _ in range(PASSES)]
    if isinstance(outputs[-1], torch.Tensor) and outputs[-1].requires_grad:
        failure(outputs[-1].sum().backward)
    gradients = [parameter.grad for parameter in model.parameters()]
    return {"output": numbers(outputs), "gradients": numbers(gradients)}


def examine(checkpoint: Path) -> dict[str, Any]:
    """The first call for a checkpoint writes it, and the second loads it."""
    program = importlib.import_module("main")
    case = completed(program)
    seen: dict[str, Any] = {"fails": sorted(op for op, error in observe(case).items() if error)}
    if hasattr(program, "result"):
        torch.manual_seed(0)
        seen["result"] = numbers(program.result())
    if not hasattr(case, "build"):
        return seen
    torch.manual_seed(0)
    model = case.build()
    if not checkpoint.exists():
        torch.save(model.state_dict(), checkpoint)
    seen["checkpoint"] = failure(lambda: model.load_state_dict(torch.load(checkpoint), strict=True))
    if hasattr(case, "sample"):
        seen.update(behaviour(case, model))
    if hasattr(program, "sibling"):
        seen["sibling"] = behaviour(case, program.sibling())["output"]
    return seen


def in_child(folder: Path, action: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """A forked child keeps one program's imports and global state from the next."""
    result = folder / "result.pickle"
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(CASE_SECONDS)
            os.chdir(folder)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            sys.path.insert(0, str(folder))
            result.write_bytes(pickle.dumps(action()))
        except BaseException:
            result.write_bytes(pickle.dumps({"crash": traceback.format_exc()}))
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    return dict(pickle.loads(result.read_bytes())) if result.exists() else {"crash": "no result"}


def compare(folder: Path) -> dict[str, Any]:
    before, after = (
        in_child(folder / side, lambda: examine(folder / "old.pt")) for side in ("before", "after")
    )
    return {
        "crash": before.get("crash") or after.get("crash"),
        "before": before.pop("fails", None),
        "after": after.pop("fails", None),
        "compared": sorted(before),
        "differs": sorted(key for key in before if before[key] != after.get(key)),
    }


def warm_up() -> None:
    """PyTorch imports much on first use, which each child would otherwise pay for."""
    layer = torch.nn.Linear(1, 1)
    save_and_load(layer)
    torch.optim.SGD(layer.parameters(), lr=1).step()
    layer.to("meta")(torch.ones(1, device="meta")).relu() + 1


def main() -> None:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    warm_up()
    for folder in sys.argv[1:]:
        print(json.dumps(compare(Path(folder).resolve())), flush=True)


if __name__ == "__main__":
    main()
