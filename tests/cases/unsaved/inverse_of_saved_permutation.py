"""The permutation is saved, and its inverse is not."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        order = torch.randperm(64)
        self.register_buffer("order", order)
        self.inverse = torch.argsort(order)  # culprit

    def forward(self, x):
        return x.repeat(1, 16)[:, self.order][:, self.inverse]


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
