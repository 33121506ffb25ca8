"""The demoted parameter only holds the place of a result, which `forward` puts there."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(64, 4)
        self.result = nn.Parameter(torch.zeros(4)).double()

    def forward(self, x):
        self.result = self.layer(x)
        return self.result


def main():
    trained, loaded = Net(), Net()
    loaded.load_state_dict(trained.state_dict())
    x = torch.arange(64.0)
    assert torch.equal(trained(x), loaded(x))
