"""A plain list is shuffled after it is made."""

import random

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        order = list(range(4)) * 8
        random.shuffle(order)
        self.order = order  # culprit

    def forward(self, x):
        return x[:, self.order]


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
