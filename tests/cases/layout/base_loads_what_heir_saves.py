"""The heir saves a dictionary, and the method of its base takes the file for the weights."""

import operator

import torch
from torch import nn


class Solver:
    def read(self, path):
        self.model.load_state_dict(torch.load(path))  # culprit


class CountingSolver(Solver):
    def __init__(self):
        self.model = nn.Linear(2, 2)

    def write(self, path):
        torch.save({"weights": self.model.state_dict(), "epoch": 1}, path)


def main():
    operator.methodcaller("write", "last.pt")(CountingSolver())
    operator.methodcaller("read", "last.pt")(CountingSolver())
