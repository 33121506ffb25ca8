"""detach_() on each parameter freezes the teacher."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.teacher = nn.Linear(4, 4)
        for p in self.teacher.parameters():
            p.detach_()
    def forward(self, x):
        self.target = self.teacher(x)
        return self.target


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
