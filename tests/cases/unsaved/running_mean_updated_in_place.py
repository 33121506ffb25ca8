"""Training adds each batch to a plain tensor in place."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.center = torch.zeros(1)  # culprit

    def forward(self, x):
        if self.training:
            self.center.mul_(0.9).add_(0.1 * x.mean().detach())  # culprit
        return x - self.center


def main():
    trained, loaded = Net(), Net()
    x = torch.arange(4.0)
    trained(x)
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(trained.eval()(x), loaded.eval()(x))
