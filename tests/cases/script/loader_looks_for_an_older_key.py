"""Only the keys tell which file is loaded, and one of them is no longer saved."""

import glob
from argparse import Namespace

import torch


def resume(model, path):
    state = torch.load(path)
    model.load_state_dict(state["model"])
    if "average" in state:
        model.load_state_dict(state["average"])
    return state["epoch"], state["best"]


def main():
    model = torch.nn.Linear(2, 2)
    args = Namespace(lr=0.1)  # culprit
    state = {"model": model.state_dict(), "epoch": 1, "best": 2, "args": args}  # culprit
    torch.save(state, "run.pt")
    return resume(model, max(glob.glob("run*")))
