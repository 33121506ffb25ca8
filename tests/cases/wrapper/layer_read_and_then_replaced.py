"""The read of the old layer raises, before the new one can go astray."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)

    def forward(self, x):
        return self.layer(x)


def main():
    model = nn.DataParallel(Net())
    width = model.layer.in_features  # culprit
    model.layer = nn.Linear(width, 5)
