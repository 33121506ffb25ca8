"""Under a real PyTorch: runs each program of a folder, and prints what it raises."""

import json
import runpy
import sys
import warnings
from pathlib import Path

import torch
import torch._dynamo  # Slow, and otherwise imported anew by each child that makes an optimizer.
from forked import failure, in_child


def run(path):
    torch.manual_seed(0)
    return failure(lambda: runpy.run_path(str(path), run_name="__main__")) or "works"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    programs = sorted(Path(sys.argv[1]).glob("*.py"))
    print(json.dumps({path.name: in_child(run, path) or "died" for path in programs}))
