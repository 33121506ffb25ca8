"""One element of a table on the CPU mixes with any device."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        return self.fc(x) * torch.linspace(0, 1, 3)[1].sqrt()


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
