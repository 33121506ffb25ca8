"""Under a real PyTorch: builds each value of a folder, and prints what each operation raises."""

import copy
import importlib
import io
import json
import multiprocessing
import sys
import warnings
from multiprocessing import context, popen_spawn_posix, reduction
from pathlib import Path

import torch
from forked import failure, in_child


def save_and_load(value, weights_only):
    file = io.BytesIO()
    torch.save(value, file)
    torch.load(io.BytesIO(file.getvalue()), weights_only=weights_only)


def send(value):
    """Pickles as starting a spawned process does, without the seconds that the process takes."""
    process = object.__new__(popen_spawn_posix.Popen)
    process._fds = []
    context.set_spawning_popen(process)
    reduction.dump(value, io.BytesIO())


def try_value(name):
    built = []
    problem = failure(lambda: built.append(importlib.import_module(name).Holder()))
    if problem:
        return {"unusable": problem}
    model = built[0]
    return {
        "deepcopy": failure(lambda: copy.deepcopy(model)),
        "pickle": failure(lambda: save_and_load(model, weights_only=False)),
        "load": failure(lambda: save_and_load({"value": model.value}, weights_only=True)),
        "send": failure(lambda: send(model)),
    }


def main(folder, *preloaded):
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    multiprocessing.set_start_method("spawn")
    for module in preloaded:
        importlib.import_module(module)
    sys.path.insert(0, folder)
    names = sorted(path.stem for path in Path(folder).glob("*.py"))
    print(json.dumps({name: in_child(try_value, name) or {"unusable": "died"} for name in names}))


if __name__ == "__main__":
    main(*sys.argv[1:])
