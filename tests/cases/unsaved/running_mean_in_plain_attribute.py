"""Training updates a mean that evaluation uses."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.level = torch.zeros(4)  # culprit

    def forward(self, x):
        if self.training:
            self.level = 0.9 * self.level.to(x.device) + 0.1 * x.mean(0).detach()
        return x - self.level.to(x.device)


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
