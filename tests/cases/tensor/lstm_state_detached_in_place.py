"""detach_() through a loop variable detaches the stored state."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.cell = nn.LSTMCell(4, 4)
    def forward(self, x):
        h, c = self.cell(x)
        self.state = [h.clone(), c.clone()]
        for s in self.state:
            s.detach_()
        return h


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
