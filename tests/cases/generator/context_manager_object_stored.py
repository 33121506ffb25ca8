"""The object that a @contextmanager function returns holds a generator."""
import contextlib

from torch import nn


@contextlib.contextmanager
def timing():
    yield


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.timer = timing()  # culprit


def build():
    return Net()
