"""The cell is made on the CPU, but computes with weights that have moved."""

import torch
from torch import nn

MOVES = True


class Stepper(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn = nn.RNN(2, 2, bias=False)

    def forward(self, x):
        cell = nn.RNNCell(2, 2, bias=False)
        cell.weight_ih = self.rnn.weight_ih_l0
        cell.weight_hh = self.rnn.weight_hh_l0
        return cell(x)


def build():
    return Stepper()


def sample():
    return (torch.ones(1, 2),)
