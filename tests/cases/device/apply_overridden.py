"""The model's own _apply moves its plain tensor."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.grid = torch.ones(4)
    def _apply(self, fn, *a, **k):
        self.grid = fn(self.grid)
        return super()._apply(fn, *a, **k)
    def forward(self, x):
        return self.fc(x) + self.grid


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
