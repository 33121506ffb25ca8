"""from_numpy() gives a tensor on the CPU."""

import numpy as np
import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def forward(self, x):
        return x * torch.from_numpy(np.ones(4))  # culprit


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
