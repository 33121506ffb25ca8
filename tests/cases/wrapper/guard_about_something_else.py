"""The devices decide about the wrapping, so a test of the task is no guard."""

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


def run(gpus, task):
    model = Net()
    if gpus > 1:
        model = nn.DataParallel(model)
    if task == "generate":
        model.sample()  # culprit


def main():
    run(len(sys.argv) + 2, "generate" if sys.argv else "")
