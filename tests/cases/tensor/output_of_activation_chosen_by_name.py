"""Whichever layer the name picks, its output is on the graph."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.activation = getattr(nn, "rElu".swapcase())()

    def forward(self, x):
        self.features = self.activation(self.fc(x))  # culprit
        return self.features


def build():
    net = Net()
    net(*sample())
    return net


def sample():
    return (torch.randn(2, 4),)
