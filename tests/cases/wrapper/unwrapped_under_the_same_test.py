"""The process that reads the model has taken the wrapper off before."""

import sys

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)

    def forward(self, x):
        return self.layer(x)

    def sample(self):
        return self(torch.ones(2))


def finish(model, is_first):
    if is_first:
        model = model.module
    print("done")
    if is_first:
        model.sample()


def main():
    finish(nn.DataParallel(Net()), len(sys.argv) > 0)
