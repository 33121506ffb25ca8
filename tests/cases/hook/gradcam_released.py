"""A while loop pops and removes every handle."""

import torch
from torch import nn


class GradCAM:
    def __init__(self, model):
        self.acts, self.handles = [], []
        for m in model.modules():
            if isinstance(m, nn.Linear):
                self.handles.append(m.register_forward_hook(lambda m, i, o: self.acts.append(o)))
    def __enter__(self):
        return self
    def __exit__(self, *exc):
        while self.handles:
            self.handles.pop().remove()
def build():
    net = nn.Sequential(nn.Linear(4, 4), nn.ReLU(), nn.Linear(4, 4))
    with GradCAM(net):
        net(torch.randn(2, 4))
    return net
