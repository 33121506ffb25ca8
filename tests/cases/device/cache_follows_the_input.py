"""The cache is made again when the device differs."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.ramp = None

    def forward(self, x):
        if self.ramp is None or self.ramp.device != x.device:
            self.ramp = torch.arange(4, device=x.device)
        return x + self.ramp


def build():
    model = Net()
    model(torch.ones(2, 4))
    return model


def sample():
    return (torch.ones(2, 4),)
