"""Each layer of the list is also registered, under a name made from its position."""

import torch
from torch import nn

MOVES = True


class Stack(nn.Module):
    def __init__(self, width, depth=3):
        super().__init__()
        self.layers = []
        for i, size in enumerate([width] + [width] * (depth - 1)):
            layer = nn.Linear(size, size)
            self.layers.append(layer)
            self.add_module(str(i), layer)

    def forward(self, x):
        for layer in self.layers:
            x = layer(x)
        return x


def build():
    return Stack(4)


def sample():
    return (torch.ones(2, 4),)
