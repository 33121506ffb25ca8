"""The items of a ModuleDict are its attributes too."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.parts = nn.ModuleDict(dict(fc=nn.Linear(4, 4)))

    def forward(self, x):
        self.features = self.parts.fc(x)  # culprit
        return self.features


def build():
    net = Net()
    net(*sample())
    return net


def sample():
    return (torch.randn(2, 4),)
