"""Calling a metric caches a value that has a gradient."""

import copy

import torch
from torch import nn
from torchmetrics import MeanSquaredError


class Regressor(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(2, 1)
        self.error = MeanSquaredError()  # culprit

    def forward(self, inputs, targets):
        return self.error(self.linear(inputs), targets)  # culprit


def main():
    model = Regressor()
    model(torch.randn(4, 2), torch.randn(4, 1))
    copy.deepcopy(model)
