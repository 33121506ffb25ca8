"""Layers are picked by the name of their class."""

from torch import nn


def wn(m):
    if m.__class__.__name__.find("Conv") != -1:
        nn.utils.weight_norm(m)  # culprit
def build():
    return nn.Sequential(nn.Conv1d(1, 4, 3), nn.ReLU()).apply(wn)  # culprit
