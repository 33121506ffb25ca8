"""The optimizer turns each group's generator into a list."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.groups = [{"params": self.fc.parameters(), "lr": 0.1}]
        self.opt = torch.optim.SGD(self.groups, lr=0.1)


def build():
    return Net()
