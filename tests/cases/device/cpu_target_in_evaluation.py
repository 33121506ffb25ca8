"""What only evaluation makes on the CPU goes through `cat` before it meets a layer."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        if self.training:
            start = x
        else:
            start = torch.zeros(2, 4)  # culprit
        return self.fc(x) + torch.cat([start, start])[:2]


def build():
    return Net().eval()


def sample():
    return (torch.randn(2, 4),)
