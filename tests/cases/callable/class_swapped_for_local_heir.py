"""Assigning __class__ makes the layer an object of a local class."""
from torch import nn


def add_scaling(layer):
    class Scaled(nn.Linear):  # culprit
        def forward(self, x):
            return super().forward(x) * 2

    layer.__class__ = Scaled  # culprit


def build():
    model = nn.Sequential(nn.Linear(2, 2))
    add_scaling(model[0])  # culprit
    return model
