"""Nothing but its place says that the argument is a tensor."""

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.offset = torch.ones(4)  # culprit

    def forward(self, signal):
        return signal + self.offset


def build():
    return Net()


def sample():
    return (torch.ones(2, 4),)
