"""One factor of a random matrix is as random as the matrix."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        rotation, _ = torch.linalg.qr(torch.randn(64, 64))
        self.rotation = rotation  # culprit

    def forward(self, x):
        return x @ self.rotation


def main():
    trained, loaded = Net(), Net()
    loaded.load_state_dict(trained.state_dict())
    x = torch.arange(64.0)
    assert torch.equal(trained(x), loaded(x))
