"""The closure only hands out a weight, and that is the original's."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.emb = nn.Embedding(4, 4)
        self.get_weight = lambda: self.emb.weight  # culprit
    def forward(self, x):
        return x @ self.get_weight()


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
