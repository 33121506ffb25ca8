"""__getstate__ filters a private attribute by its mangled name."""

import threading

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.__lock = threading.Lock()
    def __getstate__(self):
        return {k: v for k, v in self.__dict__.items() if k != "_Net__lock"}


def build():
    return Net()
