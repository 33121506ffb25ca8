"""The heir wraps the model, and a method of its base takes it for a bare one."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)

    def forward(self, x):
        return self.layer(x)

    def sample(self):
        return self(torch.ones(2))


class Solver:
    def preview(self):
        return self.model.sample()  # culprit


class ParallelSolver(Solver):
    def __init__(self):
        self.model = nn.DataParallel(Net())


def main():
    for name in dir(ParallelSolver):
        if not name.startswith("_"):
            getattr(ParallelSolver(), name)()
