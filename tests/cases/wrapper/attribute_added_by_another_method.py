"""One method puts on the wrapper what another reads from it."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)
        self.gain = 1.0

    def forward(self, x):
        return self.layer(x) * self.gain

    def sample(self):
        return self(torch.ones(2))


class Trainer:
    def __init__(self):
        self.model = nn.DataParallel(Net())

    def begin(self):
        self.model.steps = 0

    def report(self):
        return self.model.steps


def main():
    trainer = Trainer()
    trainer.begin()
    trainer.report()
