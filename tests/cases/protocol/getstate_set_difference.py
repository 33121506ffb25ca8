"""__getstate__ takes the lock's name out of a set of keys."""

import threading

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()
    def __getstate__(self):
        return {k: self.__dict__[k] for k in self.__dict__.keys() - {"lock"}}


def build():
    return Net()
