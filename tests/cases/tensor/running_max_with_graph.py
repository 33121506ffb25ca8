"""max() of a number and a tensor gives the tensor."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.hi = 0
    def forward(self, x):
        y = self.fc(x)  # culprit
        self.hi = max(self.hi, y.abs().max())  # culprit
        return y


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
