"""A cached property keeps a product of weights."""

import functools

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
    @functools.cached_property
    def gram(self):  # culprit
        return self.fc.weight @ self.fc.weight.T  # culprit
    def forward(self, x):
        return x @ self.gram  # culprit


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
