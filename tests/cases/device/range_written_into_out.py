"""With `out`, the new tensor is wherever that argument is."""

import torch
from torch import nn

MOVES = True


class Positions(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        return self.fc(x) + torch.arange(0, 4, out=x.new_empty(4))


def build():
    return Positions()


def sample():
    return (torch.ones(2, 4),)
