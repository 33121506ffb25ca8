"""The constructor borrows the device of an argument."""

import pickle

import torch
from torch import nn


MOVES = True


class Net(nn.Module):
    def __init__(self, example):
        super().__init__()
        self.state = torch.ones(4, device=example.device)  # culprit
    def forward(self, x):
        return x * self.state  # culprit
def build():
    return Net(pickle.loads(pickle.dumps(torch.ones(1))))


def sample():
    return (torch.randn(2, 4),)
