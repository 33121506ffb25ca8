"""The memo stands in for the lock, so only pickling fails."""

import copy
import threading

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()  # culprit
    def __deepcopy__(self, memo):
        memo[id(self.lock)] = threading.Lock()
        new = object.__new__(type(self))
        new.__dict__.update(copy.deepcopy(self.__dict__, memo))
        return new


def build():
    return Net()
