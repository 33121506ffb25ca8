"""In training mode, either arm of an undecided test keeps a tensor on the graph."""

import torch
from torch import nn

class Norm(nn.Module):
    def __init__(self, track=True):
        super().__init__()
        self.track = track
        self.register_buffer("mean", torch.zeros(2))
        self.register_buffer("seen", torch.tensor(0))

    def forward(self, x):
        mu = x.mean(0)
        if self.seen is not None:
            self.seen = self.seen + 1
        if self.training:
            if self.seen == 1:
                self.mean = mu  # culprit
            else:
                self.mean = 0.9 * self.mean + 0.1 * mu  # culprit
        return mu

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)
        self.norm = Norm()

    def forward(self, x):
        return self.norm(self.fc(x))

def build():
    net = Net()
    net(torch.ones(1, 2))
    return net
