"""no_grad() decorates under another name."""

import torch
from torch import nn


frozen = torch.no_grad()
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
    @frozen
    def track(self, h):
        self.mean = h.mean(0)
    def forward(self, x):
        h = self.fc(x)
        self.track(h)
        return h


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
