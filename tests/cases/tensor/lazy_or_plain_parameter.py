"""The weight is a parameter in either arm of the constructor."""

import torch
from torch import nn

class Lin(nn.Module):
    def __init__(self, n):
        super().__init__()
        if n > 0:
            self.weight = nn.Parameter(torch.ones(2, n))
        else:
            self.weight = nn.parameter.UninitializedParameter()

    def forward(self, x):
        return nn.functional.linear(x, self.weight)  # culprit

class Net(nn.Module):
    def __init__(self, n):
        super().__init__()
        self.lin = Lin(n)

    def forward(self, x):
        self.att = self.lin(x)  # culprit
        return self.att

def build():
    net = Net(int(torch.tensor(2)))
    net(torch.ones(1, 2))
    return net
