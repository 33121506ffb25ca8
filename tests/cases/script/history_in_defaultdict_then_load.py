"""The weights-only loader takes a dict, and not a defaultdict."""

from collections import defaultdict

import torch


def main():
    history = defaultdict(list)  # culprit
    history["loss"].append(0.5)
    torch.save({"history": history}, "run.pt")  # culprit
    torch.load("run.pt")  # culprit
