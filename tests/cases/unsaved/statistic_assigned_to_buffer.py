"""Assigning to a buffer's name keeps it one."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("level", torch.zeros(4))

    def calibrate(self, data):
        self.level = data.mean(0)

    def forward(self, x):
        return x - self.level


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained.calibrate(x)
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
