"""A descriptor class puts its first result into the instance's dict."""
import torch
from torch import nn


class Once:
    def __init__(self, compute):
        self.compute = compute

    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, instance, owner=None):
        value = instance.__dict__[self.name] = self.compute(instance)  # culprit
        return value


class Kernel(nn.Module):
    def __init__(self):
        super().__init__()
        self.raw = nn.Parameter(torch.ones(2))

    @Once
    def scale(self):
        return self.raw.exp()  # culprit

    def forward(self, x):
        return x * self.scale


def build():
    kernel = Kernel()
    kernel(torch.ones(2))
    return kernel
