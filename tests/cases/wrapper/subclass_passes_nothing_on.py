"""A subclass of the wrapper adds a method, and not the one that is called."""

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


class Counted(nn.DataParallel):
    def __init__(self, model):
        super().__init__(model)
        self.calls = 0

    def reset(self):
        self.calls = 0


def main():
    model = Counted(Net())
    model.reset()
    print(model.calls)
    model.sample()  # culprit
