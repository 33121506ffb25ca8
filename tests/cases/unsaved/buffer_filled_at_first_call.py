"""A buffer that is `None` has no key."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("ramp", None)

    def forward(self, x):
        if self.ramp is None:
            self.ramp = torch.arange(x.size(1), device=x.device)  # culprit
        return x + self.ramp


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
