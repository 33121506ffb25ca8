"""Grids are on the device of their ranges."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
    def forward(self, x):
        ys, xs = torch.meshgrid(torch.arange(2), torch.arange(4), indexing="ij")  # culprit
        return self.fc(x) + xs.float()  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
