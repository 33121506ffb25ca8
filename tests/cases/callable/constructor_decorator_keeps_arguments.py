"""A decorator of the constructor records its keywords, and one is a lambda."""
import functools

from torch import nn


def recorded(constructor):
    @functools.wraps(constructor)
    def run(self, **options):
        constructor(self, **options)
        self.options = options  # culprit

    return run


class Net(nn.Module):
    @recorded
    def __init__(self, fill=nn.init.zeros_):
        super().__init__()
        self.fc = nn.Linear(2, 2)
        fill(self.fc.weight)


def build():
    return Net(fill=lambda weight: nn.init.constant_(weight, 1))  # culprit
