"""The draw happens in place, after the store."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.basis = torch.empty(4, 4)  # culprit
        nn.init.orthogonal_(self.basis)

    def forward(self, x):
        return x @ self.basis.to(x.device)


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
