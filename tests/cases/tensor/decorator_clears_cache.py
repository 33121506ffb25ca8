"""A decorator clears what forward has cached."""

import functools

import torch
from torch import nn


def clears(fn):
    @functools.wraps(fn)
    def wrapper(self, *a, **k):
        out = fn(self, *a, **k)
        self.cache.clear()
        return out
    return wrapper
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.cache = {}
    @clears
    def forward(self, x):
        self.cache["h"] = self.fc(x)
        return self.cache["h"] * 2


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
