"""The random values are only a place for the next ones."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("noise", torch.randn(4), persistent=False)

    def forward(self, x):
        self.noise.normal_()
        return x + self.noise * 0


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
