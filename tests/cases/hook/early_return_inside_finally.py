"""`finally` removes the hook on each of two returns."""

import torch
from torch import nn


def probe(net, x):
    h = net.register_forward_hook(lambda *a: None)
    try:
        if net(x).sum() > 0:
            return 1
        return 0
    finally:
        h.remove()
def build():
    net = nn.Linear(4, 4)
    probe(net, torch.ones(4))
    return net
