"""The seed of a gradient must be where the output is."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        y = self.fc(x)
        return torch.autograd.grad(y, self.fc.weight, grad_outputs=torch.ones(2, 4))[0]  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
