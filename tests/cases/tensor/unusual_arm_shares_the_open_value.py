"""The plain tensor is kept both under an option and on a path that is left open."""

import os

from torch import nn


class Net(nn.Module):
    def __init__(self, keep=True):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.last = None
        if "KEEP_A_WEIGHT" in os.environ:
            if keep:
                self.last = self.fc.weight * 2


def build():
    return Net()
