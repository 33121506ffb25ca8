"""A scalar mixes with any device in arithmetic, but not in `stack`."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        return torch.stack([self.fc(x).sum(), torch.tensor(0.0)])  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
