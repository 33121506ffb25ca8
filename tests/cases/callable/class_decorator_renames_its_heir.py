"""The local subclass takes the name of the class that it replaces, so pickle finds it."""
from torch import nn


def counted(kind):
    class Counted(kind):
        calls = 0

    Counted.__name__ = kind.__name__
    Counted.__qualname__ = kind.__qualname__
    Counted.__module__ = kind.__module__
    return Counted


@counted
class Double(nn.Module):
    def forward(self, x):
        return x * 2


def build():
    return nn.Sequential(Double())
