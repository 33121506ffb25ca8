"""nn.Module's own __getstate__ hides that of a later base."""

import threading

from torch import nn


class NoLock:
    def __getstate__(self):
        return {k: v for k, v in self.__dict__.items() if k != "lock"}
class Net(nn.Module, NoLock):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()  # culprit


def build():
    return Net()
