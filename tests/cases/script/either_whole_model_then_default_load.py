"""Whichever arm is taken, the checkpoint holds a whole model."""

import os
import tempfile

import torch
from torch import nn


def main():
    model = nn.Linear(2, 2) if "NARROW" in os.environ else nn.Linear(2, 8)  # culprit
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "last.pt")
        torch.save({"model": model}, path)  # culprit
        torch.load(path)  # culprit
