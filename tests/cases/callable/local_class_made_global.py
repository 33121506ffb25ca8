"""The class is given a name under which pickle finds it."""

from torch import nn


def make():
    class Inner(nn.Module):
        pass
    Inner.__qualname__ = "Inner"
    globals()["Inner"] = Inner
    return Inner
Inner = make()
def build():
    return nn.Sequential(Inner())
