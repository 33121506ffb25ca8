"""A loss that is made after the move keeps its weights on the CPU."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        loss = nn.BCEWithLogitsLoss(pos_weight=torch.ones(4))  # culprit
        return loss(self.fc(x), x)


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
