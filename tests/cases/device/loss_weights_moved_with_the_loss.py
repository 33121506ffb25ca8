"""The loss is sent after its weights."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x):
        loss = nn.BCEWithLogitsLoss(pos_weight=torch.ones(4)).to(x.device)
        return loss(self.fc(x), x)


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
