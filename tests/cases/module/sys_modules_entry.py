"""A module is taken from sys.modules."""

import sys

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.ns = sys.modules[__name__]  # culprit


def build():
    return Net()
