"""The first passes of the loop do not reach the read."""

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
    step = 0
    while step < 9:
        if step >= 5:
            model.sample()  # culprit
        step += 1
