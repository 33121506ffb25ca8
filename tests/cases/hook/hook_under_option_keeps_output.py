"""The hook that keeps an output exists only under an option that nobody passes."""

import torch
from torch import nn

class Net(nn.Module):
    def __init__(self, mode="att"):
        super().__init__()
        net = nn.Sequential(nn.Linear(2, 2))
        self.extra = {}
        if mode == "pyramid":

            def hook(module, input, output):
                self.extra["layer1"] = output

            net.register_forward_hook(hook)
        self.net = net

    def forward(self, x):
        return self.net(x)

def build():
    net = Net()
    net(torch.ones(1, 2))
    return net
