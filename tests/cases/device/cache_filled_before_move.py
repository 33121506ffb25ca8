"""The first call leaves its ramp on the device of that time."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.ramp = None

    def forward(self, x):
        if self.ramp is None:
            self.ramp = torch.arange(4, device=x.device)  # culprit
        return x + self.ramp


def build():
    model = Net()
    model(torch.ones(2, 4))
    return model


def sample():
    return (torch.ones(2, 4),)
