"""`nn.Parameter` without gradients saves the draw."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.planes = nn.Parameter(torch.randn(4, 4), requires_grad=False)
        self.ramp = torch.arange(4.0)

    def forward(self, x):
        return x @ self.planes + self.ramp.to(x.device)


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
