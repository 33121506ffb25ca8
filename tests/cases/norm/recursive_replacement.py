"""A function descends through three levels of layers."""

from torch import nn


def add_sn(module):
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, nn.utils.parametrizations.spectral_norm(child))  # culprit
        else:
            add_sn(child)
def build():
    net = nn.Sequential(nn.Sequential(nn.Sequential(nn.Linear(4, 4))), nn.ReLU())
    add_sn(net)  # culprit
    return net
