"""The new gain lands on the wrapper, and `forward` reads the old one."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)
        self.gain = 1.0

    def forward(self, x):
        return self.layer(x) * self.gain

    def sample(self):
        return self(torch.ones(2))


def main():
    model = nn.DataParallel(Net())
    model.gain = 0.0  # culprit
    assert not model(torch.ones(2)).any(), "the model kept its gain"
