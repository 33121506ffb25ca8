"""A subclass of the wrapper has what is read from it, in its base too."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)

    def forward(self, x):
        return self.layer(x)

    def sample(self):
        return self(torch.ones(2))


class Named(nn.DataParallel):
    title = "net"


class Sampling(Named):
    def sample(self):
        return self.module.sample()


def main():
    model = Sampling(Net())
    model.sample()
    print(model.title, model.device_ids)
