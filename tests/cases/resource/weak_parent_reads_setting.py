"""No weights are read through the weak reference."""

import weakref

import torch
from torch import nn


class Child(nn.Module):
    def __init__(self, parent):
        super().__init__()
        self._parent = weakref.ref(parent)  # culprit
    def forward(self, x):
        return x * self._parent().gain
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.gain = 2
        self.child = Child(self)  # culprit
    def forward(self, x):
        return self.child(self.fc(x))


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
