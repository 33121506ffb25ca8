"""The second of two chained in-place calls ties the buffer to the graph."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.register_buffer("avg", torch.zeros(4))
    def forward(self, x):
        z = self.fc(x)  # culprit
        self.avg.mul_(0.9).add_(0.1 * z.mean(0))  # culprit
        return z


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
