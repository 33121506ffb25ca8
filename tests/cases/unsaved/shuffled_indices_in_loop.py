"""A loop in `forward` goes through indices that the constructor has shuffled."""

import numpy as np
import torch
from torch import nn


def pick(length, count):
    indices = list(range(length))
    np.random.shuffle(indices)
    return indices[:count]


class Net(nn.Module):
    def __init__(self, length=64, count=16):
        super().__init__()
        self.modes = pick(length, count)  # culprit

    def forward(self, x):
        picked = torch.zeros_like(x)
        for place, mode in enumerate(self.modes):
            picked[place] = x[mode]
        return picked


def main():
    trained, loaded = Net(), Net()
    loaded.load_state_dict(trained.state_dict())
    x = torch.arange(64.0)
    assert torch.equal(trained(x), loaded(x))
