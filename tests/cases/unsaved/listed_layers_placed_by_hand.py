"""The layers are on the right device, and have no keys."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.steps = [nn.Linear(4, 4).to("cpu") for _ in range(2)]  # culprit

    def forward(self, x):
        for step in self.steps:
            x = step(x)
        return x


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
