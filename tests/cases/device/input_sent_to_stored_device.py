"""A tensor like the input is made on the stored device."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(4))
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")  # culprit
    def forward(self, x):
        return self.scale * torch.ones_like(x, device=self.device)  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
