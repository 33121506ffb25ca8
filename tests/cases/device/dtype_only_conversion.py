"""A conversion to the input's dtype moves nothing."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.t = torch.ones(4)  # culprit
    def forward(self, x):
        return x * self.t.to(x.dtype)  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
