"""The comma makes a tuple of the layer."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.mix = (nn.Linear(4, 4),)  # culprit

    def forward(self, x):
        return self.mix[0](x)


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
