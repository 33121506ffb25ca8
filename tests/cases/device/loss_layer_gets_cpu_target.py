"""A loss without weights still needs its operands in one place."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.loss = nn.MSELoss()

    def forward(self, x):
        return self.loss(self.fc(x), torch.ones(2, 4))  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
