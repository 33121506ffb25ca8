"""filter() picks the layers to hook."""

from torch import nn


def build():
    net = nn.Sequential(nn.Linear(4, 4), nn.ReLU())
    for m in filter(lambda m: isinstance(m, nn.ReLU), net.modules()):
        m.register_forward_hook(lambda *a: None)  # culprit
    return net
