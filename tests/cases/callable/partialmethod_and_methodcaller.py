"""These stand-ins for a lambda pickle."""
import functools

from torch import nn


import operator


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.pick = operator.itemgetter(0)
        self.flat = operator.methodcaller("flatten", 1)
        self.half_of = self.halve

    def scaled(self, factor, x):
        return x * factor

    halve = functools.partialmethod(scaled, 0.5)


def build():
    return Net()
