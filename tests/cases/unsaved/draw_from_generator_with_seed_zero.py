"""Zero is a seed like any other."""

import numpy as np
import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        generator = np.random.default_rng(0)
        self.signs = torch.as_tensor(generator.normal(size=8))

    def forward(self, x):
        return x * self.signs.to(x.device)


def main():
    trained, loaded = Net(), Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(trained(torch.ones(8)), loaded(torch.ones(8)))
