"""A distribution of plain numbers samples on the CPU."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.N = torch.distributions.Normal(0, 1)  # culprit
    def forward(self, x):
        mu = self.fc(x)
        return mu + self.N.sample(mu.shape)  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
