"""Whatever it is called, this decorator runs the method without gradients."""
import functools

import torch
from torch import nn


def quietly(method):
    @functools.wraps(method)
    def run(*args, **kwargs):
        with torch.no_grad():
            return method(*args, **kwargs)

    return run


class Tracker(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)

    @quietly
    def note(self, x):
        self.seen = self.fc(x)

    def forward(self, x):
        self.note(x)
        return self.fc(x)


def build():
    tracker = Tracker()
    tracker(torch.ones(2))
    return tracker
