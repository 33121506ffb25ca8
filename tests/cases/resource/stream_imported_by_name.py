"""The stream is reached without an attribute."""

from sys import stderr  # culprit

from torch import nn


class Verbose(nn.Module):
    def __init__(self):
        super().__init__()
        self.stream = stderr  # culprit


def build():
    return Verbose()
