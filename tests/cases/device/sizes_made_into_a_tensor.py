"""A shape is no tensor, so what is made of it is on the CPU."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        return self.fc(x)[:, :2] / torch.tensor(x.shape[-2:])  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
