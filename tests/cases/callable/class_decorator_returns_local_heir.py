"""A class decorator returns a subclass that is local to it."""
from torch import nn


def counted(kind):
    class Counted(kind):  # culprit
        def forward(self, x):
            self.calls = getattr(self, "calls", 0) + 1
            return super().forward(x)

    return Counted


@counted  # culprit
class Double(nn.Module):
    def forward(self, x):
        return x * 2


def build():
    return nn.Sequential(Double())  # culprit
