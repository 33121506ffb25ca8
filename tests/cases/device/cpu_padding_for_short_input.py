"""Only one arm makes its tensor on the CPU."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        if x.dim() > 2:
            extra = x[0]
        else:
            extra = torch.zeros(2, 4)  # culprit
        return torch.cat([self.fc(x), extra])


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
