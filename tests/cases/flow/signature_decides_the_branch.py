"""The signature is known, so the branch with the lambda is never taken."""

import inspect

from torch import nn

def scale(x, factor=2):
    return factor * x

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)
        if "factor" in inspect.signature(scale).parameters:
            self.scale = scale
        else:
            self.scale = lambda x, factor=1: scale(x)

    def forward(self, x):
        return self.scale(self.layer(x))

def build():
    return Net()
