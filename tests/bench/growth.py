"""Made-up projects that grow in one way each. Every unit of growth holds or inherits a fault."""

from __future__ import annotations

import json

HEAD = "import copy\nimport torch\nfrom torch import nn\n"
MODEL = """
class Net0(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.layer = nn.Linear(width, width)
        self.scale = lambda x: 2 * x

    def forward(self, x):
        return self.scale(self.layer(x))
"""
HEIR = """
class Net{number}(Net{base}):
    def forward(self, x):
        return self.scale(self.layer(x)) + {number}
"""
BUILDER = """
def build{number}():
    net = Net0({number})
    net.shift = lambda x: x + {number}
    return copy.deepcopy(net)
"""
SAVER = """import argparse
import torch
torch.save({{"options": argparse.Namespace(), "step": {number}}}, "job{number}.pt")
print(torch.load("job{number}.pt")["step"])
"""


def files(count: int) -> dict[str, str]:
    source = HEAD + MODEL + BUILDER.format(number=1)
    return {f"part{number // 50}/net{number}.py": source for number in range(count)}


def functions(count: int) -> dict[str, str]:
    builders = "".join(BUILDER.format(number=number) for number in range(count))
    return {"net.py": HEAD + MODEL + builders}


def classes(depth: int) -> dict[str, str]:
    heirs = "".join(HEIR.format(number=number + 1, base=number) for number in range(depth - 1))
    return {"net.py": HEAD + MODEL + heirs}


def folders(count: int) -> dict[str, str]:
    """Experiments that were copied from each other, so their names are all the same."""
    train = "import copy\nfrom net import Net0\ncopy.deepcopy(Net0())\n"
    parts = {"net.py": HEAD + MODEL, "train.py": train}
    return {f"run{n}/{name}": text for n in range(count) for name, text in parts.items()}


def scripts(count: int) -> dict[str, str]:
    return {f"job{number}.py": SAVER.format(number=number) for number in range(count)}


def notebooks(count: int) -> dict[str, str]:
    texts = (HEAD, MODEL, "torch.save(Net0(), 'net.pt')")
    cells = [{"cell_type": "code", "source": text} for text in texts]
    notebook = json.dumps({"nbformat": 4, "cells": cells})
    return {f"try{number}.ipynb": notebook for number in range(count)}


def heirs(count: int) -> dict[str, str]:
    classes = "".join(HEIR.format(number=number + 1, base=0) for number in range(count))
    return {"net.py": HEAD + MODEL + classes}


def findings(count: int) -> dict[str, str]:
    stores = "".join(f"        self.f{number} = lambda x: x\n" for number in range(count))
    return {"net.py": f"{HEAD}class Net(nn.Module):\n    def __init__(self):\n{stores}"}
