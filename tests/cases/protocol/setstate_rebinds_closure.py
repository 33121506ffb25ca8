"""__setstate__ binds the closure to the copy."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self._bind()
    def _bind(self):
        self.run = lambda t: self.fc(t)  # culprit
    def __setstate__(self, state):
        super().__setstate__(state)
        self._bind()
    def forward(self, x):
        return self.run(x)


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
