"""A class decorator gives the class a __getstate__ that leaves the lambda out."""
from torch import nn


def without_activation(kind):
    def state(self):
        kept = dict(self.__dict__)
        del kept["act"]
        return kept

    kind.__getstate__ = state
    return kind


@without_activation
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.act = lambda x: x * 2


def build():
    return Net()
