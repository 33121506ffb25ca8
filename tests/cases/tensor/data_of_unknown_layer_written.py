"""Writing to .data puts no parameter on the graph, whatever the layer is."""

import torch
from torch import nn

class Net(nn.Module):
    def __init__(self, base):
        super().__init__()
        self.base = base
        self.a = nn.Parameter(torch.ones(2, 1))
        self.b = nn.Parameter(torch.ones(1, 2))

    def forward(self, x):
        self.base.weight.data += self.a @ self.b
        self.base.bias.data = self.base.bias.data + self.b[0]
        return self.base(x)

def build():
    net = Net(getattr(nn, "linear".title())(2, 2))
    net(torch.ones(1, 2))
    return net
