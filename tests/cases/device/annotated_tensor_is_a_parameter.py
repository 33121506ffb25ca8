"""The only caller passes a parameter, which the assignment registers."""

import torch
from torch import nn

MOVES = True


class Shift(nn.Module):
    def __init__(self, offset: torch.Tensor):
        super().__init__()
        self.offset = offset

    def forward(self, x):
        return x + self.offset


class Net(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Linear(2, 2), Shift(nn.Parameter(torch.zeros(2))))


def build():
    return Net()


def sample():
    return (torch.ones(1, 2),)
