"""A decorator keeps the output of forward."""

import functools

import torch
from torch import nn


def remember(fn):
    @functools.wraps(fn)
    def wrapper(self, *a, **k):
        self.last = fn(self, *a, **k)  # culprit
        return self.last
    return wrapper
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
    @remember  # culprit
    def forward(self, x):
        return self.fc(x)  # culprit


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
