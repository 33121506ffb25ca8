"""A row of a tensor might be a scalar, but is on the CPU all the same."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(8, 4)

    def forward(self, x):
        states = torch.zeros(3, 2, 4)  # culprit
        return self.fc(torch.cat([x, states[0]], 1))


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
