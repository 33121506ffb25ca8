"""A helper tests the type, and returns early."""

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


def is_parallel(model):
    return type(model) in (nn.DataParallel, nn.parallel.DistributedDataParallel)


def bare(model):
    if is_parallel(model):
        return model.module
    return model


def main():
    for model in (Net(), nn.DataParallel(Net())):
        bare(model).sample()
        if hasattr(model, "sample"):
            model.sample()
