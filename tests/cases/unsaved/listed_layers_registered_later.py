"""Another method registers the layers of the plain list."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.adapters = [nn.Linear(64, 64) for _ in range(2)]

    def attach(self):
        for number, adapter in enumerate(self.adapters):
            self.add_module(f"adapter{number}", adapter)
        return self

    def forward(self, x):
        return self.adapters[0](x) + self.adapters[1](x)


def main():
    trained, loaded = Net().attach(), Net().attach()
    loaded.load_state_dict(trained.state_dict())
    x = torch.arange(64.0)
    assert torch.equal(trained(x), loaded(x))
