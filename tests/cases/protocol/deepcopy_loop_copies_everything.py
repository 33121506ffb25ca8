"""A __deepcopy__ hands the lock to deepcopy in turn."""

import copy
import threading

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()  # culprit
    def __deepcopy__(self, memo):
        new = self.__class__.__new__(self.__class__)
        memo[id(self)] = new
        for k, v in self.__dict__.items():
            new.__dict__[k] = copy.deepcopy(v, memo)  # culprit
        return new


def build():
    return Net()
