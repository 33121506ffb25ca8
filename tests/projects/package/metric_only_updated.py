"""update() keeps no graph."""

import copy

import torch
from torch import nn
from torchmetrics import MeanSquaredError


def main():
    error = MeanSquaredError()
    error.update(nn.Linear(2, 1)(torch.randn(4, 2)), torch.randn(4, 1))
    copy.deepcopy(error)
