"""A hook's handle removes the hook when its `with` block ends."""

import torch
from torch import nn


def build():
    net = nn.Sequential(nn.Linear(4, 4))
    seen = []
    with net[0].register_forward_hook(lambda m, i, o: seen.append(o.shape)):
        net(torch.randn(2, 4))
    return net
