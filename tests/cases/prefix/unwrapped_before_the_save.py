"""The flag that wraps also picks whose state dict is taken, a few lines before the save."""

import os

import torch
from torch import nn


def train(names, several_gpus, path):
    nets = {name: nn.Linear(2, 2) for name in names}
    for name in nets:
        if os.path.exists(path):
            nets[name].load_state_dict(torch.load(path)["weights"])
        if several_gpus:
            nets[name] = nn.DataParallel(nets[name])
    for name in nets:
        checkpoint = {}
        if several_gpus:
            checkpoint["weights"] = nets[name].module.state_dict()
        else:
            checkpoint["weights"] = nets[name].state_dict()
        torch.save(checkpoint, path)


def main():
    for several_gpus in (True, False, True):
        train(["encoder"], several_gpus, "last.pt")
