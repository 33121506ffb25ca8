"""An empty tensor has a device too."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        rows = torch.Tensor([])  # culprit
        for row in x:
            rows = torch.cat([rows, self.fc(row)])
        return rows


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
