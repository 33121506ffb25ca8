"""A device as a context places new tensors."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
    def forward(self, x):
        with torch.device(x.device):
            ramp = torch.arange(4)
        return self.fc(x) + ramp


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
