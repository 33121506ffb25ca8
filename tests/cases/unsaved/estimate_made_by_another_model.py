"""A power iteration in another model starts from noise, and its result is handed in."""

import torch
from torch import nn


class Operator(nn.Module):
    def largest_value(self):
        vector = torch.randn(2)
        for _ in range(200):
            vector = torch.tensor([2.0, 0.5]) * vector
            vector = vector / vector.abs().max()
        return (2 * vector).abs().max()


class Net(nn.Module):
    def __init__(self, step):
        super().__init__()
        self.step = step

    def forward(self, x):
        return x * self.step


def main():
    trained, loaded = Net(Operator().largest_value()), Net(Operator().largest_value())
    loaded.load_state_dict(trained.state_dict())
    x = torch.arange(64.0)
    assert torch.equal(trained(x), loaded(x))
