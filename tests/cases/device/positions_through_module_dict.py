"""The items of a ModuleDict are its attributes too."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.parts = nn.ModuleDict(dict(fc=nn.Linear(4, 4)))

    def forward(self, x):
        return self.parts.fc(x) + torch.arange(4)  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
