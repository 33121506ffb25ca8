"""The constructor of the outer model runs the part that builds its head at the first call."""

import operator

import torch
from torch import nn


class Projection(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = None

    def forward(self, x):
        if self.head is None:
            self.head = nn.Linear(x.size(-1), 4).to(x.device)
        return self.head(x)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.projection = Projection()
        self.projection(torch.zeros(64))

    def forward(self, x):
        return self.projection(x)


def train(model):
    return model.state_dict()


def main():
    trained, loaded = Net(), Net()
    operator.attrgetter("load_state_dict")(loaded)(train(trained))
    x = torch.arange(64.0)
    assert torch.equal(trained(x), loaded(x))
