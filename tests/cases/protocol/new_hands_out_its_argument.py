"""No instance of the stand-in is ever made."""

from torch import nn


class NoParallel(nn.Module):
    def __new__(cls, module, device_ids=None):
        return module


def build():
    return NoParallel(nn.Linear(2, 2))
