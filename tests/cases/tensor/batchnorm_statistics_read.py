"""Running statistics, and a norm without parameters, give leaves."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.bn = nn.BatchNorm1d(4)
        self.plain = nn.LayerNorm(4, elementwise_affine=False)
    def forward(self, x):
        self.normed = self.plain(x)
        self.std = self.bn.running_var.sqrt()
        return self.bn(x)


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
