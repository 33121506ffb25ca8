"""A function's decorator takes its result off the graph."""
import torch
from torch import nn


def detached(function):
    def run(*args):
        return function(*args).detach()

    return run


@detached
def energy(x):
    return x.square().mean()


class Meter(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)

    def forward(self, x):
        x = self.fc(x)
        self.level = energy(x)
        return x


def build():
    meter = Meter()
    meter(torch.ones(2))
    return meter
