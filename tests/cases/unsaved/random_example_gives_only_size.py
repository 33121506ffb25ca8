"""`forward` reads the size of the random tensor, and not its values."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.example = torch.randn(2, 4)

    def forward(self, x):
        return x + torch.ones_like(self.example, device=x.device).sum() * self.example.size(0)


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
