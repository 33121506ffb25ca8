"""A project's own lazy property keeps a product of parameters on the layer."""
import torch
from torch import nn


def lazy(compute):
    key = "_" + compute.__name__

    @property
    def read(self):
        if not hasattr(self, key):
            setattr(self, key, compute(self))  # culprit
        return getattr(self, key)

    return read


class Kernel(nn.Module):
    def __init__(self):
        super().__init__()
        self.root = nn.Parameter(torch.ones(2, 2))

    @lazy
    def gram(self):
        return self.root @ self.root.T  # culprit

    def forward(self, x):
        return x @ self.gram


def build():
    kernel = Kernel()
    kernel(torch.ones(2))
    return kernel
