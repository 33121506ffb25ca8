"""A sequence that is padded again is still on the graph."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn = nn.GRU(4, 4)

    def forward(self, x):
        packed = nn.utils.rnn.pack_padded_sequence(x[:, None], [2])
        self.steps, _ = nn.utils.rnn.pad_packed_sequence(self.rnn(packed)[0])  # culprit
        return self.steps


def build():
    net = Net()
    net(*sample())
    return net


def sample():
    return (torch.randn(2, 4),)
