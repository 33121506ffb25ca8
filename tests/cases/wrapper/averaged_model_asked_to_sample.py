"""AveragedModel passes on only the call."""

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
    averaged = torch.optim.swa_utils.AveragedModel(Net())
    averaged.update_parameters(Net())
    averaged.sample()  # culprit
