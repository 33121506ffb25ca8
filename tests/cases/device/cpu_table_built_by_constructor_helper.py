"""The helper mixes a CPU tensor with a weight only before the move."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.centre = nn.Parameter(torch.zeros(4))
        self.reset()

    def reset(self):
        self.centre.data = self.centre.data + torch.randn(4)

    def forward(self, x):
        return x + self.centre


def main():
    Net().to("meta")(torch.ones(2, 4, device="meta"))
