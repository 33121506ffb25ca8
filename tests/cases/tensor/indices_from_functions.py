"""Pooling indices have no gradient."""

import torch
import torch.nn.functional as F
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.pool = nn.MaxPool1d(2, return_indices=True)
    def forward(self, x):
        h = self.fc(x)
        y, self.where = self.pool(h)
        z, self.where2 = F.max_pool1d(h, 2, return_indices=True)
        return y + z


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
