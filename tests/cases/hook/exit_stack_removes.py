"""An ExitStack removes the hooks."""

import contextlib

import torch
from torch import nn


def build():
    net = nn.Sequential(nn.Linear(4, 4), nn.Linear(4, 4))
    with contextlib.ExitStack() as stack:
        for layer in net:
            stack.callback(layer.register_forward_hook(lambda m, i, o: None).remove)
        net(torch.randn(2, 4))
    return net
