"""`apply` is pickled with its local class."""

import torch
from torch import nn


def quantizer(k):
    class Q(torch.autograd.Function):  # culprit
        @staticmethod
        def forward(ctx, x):
            return x
    return Q.apply  # culprit
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.q = quantizer(2)  # culprit


def build():
    return Net()
