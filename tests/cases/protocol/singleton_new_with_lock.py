"""An object with a __new__ of its own holds a lock."""

import threading

from torch import nn


class Registry:
    _one = None
    def __new__(cls):
        if cls._one is None:
            cls._one = super().__new__(cls)
        return cls._one
    def __init__(self):
        self.lock = threading.Lock()  # culprit
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.registry = Registry()  # culprit


def build():
    return Net()
