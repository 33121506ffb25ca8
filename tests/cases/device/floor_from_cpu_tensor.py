"""`max` of two tensors mixes them."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        return torch.max(self.fc(x), torch.zeros(1))  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
