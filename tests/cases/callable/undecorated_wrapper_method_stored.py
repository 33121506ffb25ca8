"""A decorator without wraps renames the stored method."""

from torch import nn


def timed(fn):
    def wrapper(*a, **k):  # culprit
        return fn(*a, **k)
    return wrapper  # culprit
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.step = self.encode  # culprit
    @timed  # culprit
    def encode(self, x):
        return x


def build():
    return Net()
