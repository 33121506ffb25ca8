"""Outputs are kept by device, and handed over again."""

import collections

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.out = collections.defaultdict(dict)
        self.fc.register_forward_hook(self.keep)
    def keep(self, m, i, o):
        self.out[o.device]["fc"] = o
    def forward(self, x):
        self.fc(x)
        out, self.out[x.device] = self.out[x.device], {}
        return out


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
