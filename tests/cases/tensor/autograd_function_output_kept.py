"""The result of an autograd Function hangs on the graph."""

import torch
import torch.nn.functional as F
from torch import nn


class RoundSTE(torch.autograd.Function):
    @staticmethod
    def forward(ctx, w):
        return w.round()  # culprit
    @staticmethod
    def backward(ctx, g):
        return g
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
    def forward(self, x):
        self.quantized = RoundSTE.apply(self.fc.weight)  # culprit
        return F.linear(x, self.quantized)


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
