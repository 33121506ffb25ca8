"""Resetting the metric drops the value that it cached."""

import copy

import torch
from torch import nn
from torchmetrics import MeanAbsoluteError


def main():
    error = MeanAbsoluteError()
    error(nn.Linear(2, 1)(torch.randn(4, 2)), torch.randn(4, 1))
    error.reset()
    copy.deepcopy(error)
