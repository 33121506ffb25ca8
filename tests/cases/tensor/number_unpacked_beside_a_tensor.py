"""Whichever function is picked, the model keeps only the number that it returns."""

import torch
from torch import nn


def plain(weight):
    return weight * 1, 1.0


def doubled(weight):
    return weight * 2, 2.0


SCALINGS = {"doubled": doubled}


class Scaled(nn.Module):
    def __init__(self, kind="plain"):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(4))
        scaling = plain if kind == "plain" else SCALINGS[kind]
        _, self.factor = scaling(self.weight)

    def forward(self, x):
        return x * self.weight * self.factor


def build():
    return Scaled()
