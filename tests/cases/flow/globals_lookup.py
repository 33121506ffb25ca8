"""The class is looked up in globals()."""

from torch import nn


class Head(nn.Module):
    def __init__(self, fn=None):
        super().__init__()
        self.fn = fn  # culprit
def build():
    return globals()["Head"](lambda t: t)  # culprit
