"""A wrapper passes on the model's private methods no more than the others."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)

    def forward(self, x):
        return self.layer(x)

    def _loss(self, x):
        return self(x).sum()


def main():
    model = nn.DataParallel(Net())
    print(model._version)
    model._loss(torch.ones(2))  # culprit
