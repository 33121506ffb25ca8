"""A script reads from its model, and only then wraps it."""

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


model = Net()
first = model.sample()
model = nn.DataParallel(model)


def main():
    return first
