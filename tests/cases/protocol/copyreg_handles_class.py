"""copyreg rebuilds the helper without its lock."""

import threading

from torch import nn


import copyreg
class Guard:
    def __init__(self):
        self.lock = threading.Lock()
copyreg.pickle(Guard, lambda g: (Guard, ()))
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.guard = Guard()


def build():
    return Net()
