"""The hooked layer is found by get_submodule()."""

from torch import nn


def build():
    net = nn.Sequential(nn.Linear(4, 4), nn.ReLU())
    net.get_submodule("0").register_forward_hook(lambda m, i, o: o * 2)  # culprit
    return net
