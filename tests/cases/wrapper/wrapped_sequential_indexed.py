"""A wrapper has no items."""

import torch
from torch import nn


def main():
    model = nn.DataParallel(nn.Sequential(nn.Linear(2, 2), nn.ReLU()))
    return model[0].weight  # culprit
