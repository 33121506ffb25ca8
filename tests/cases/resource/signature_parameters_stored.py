"""The parameters of a signature are a read-only view, which does not pickle."""
import inspect

from torch import nn


class Caller(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = nn.Linear(2, 2)
        self.accepted = inspect.signature(self.inner.forward).parameters  # culprit


def build():
    return Caller()
