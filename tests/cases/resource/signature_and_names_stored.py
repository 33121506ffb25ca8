"""A signature pickles, and so do the names of its parameters."""
import inspect

from torch import nn


class Caller(nn.Module):
    def __init__(self):
        super().__init__()
        self.signature = inspect.signature(self.forward)
        self.names = set(self.signature.parameters)
        self.table = self.signature.parameters.copy()

    def forward(self, x):
        return x


def build():
    return Caller()
