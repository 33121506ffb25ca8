"""`forward` keeps a position from call to call, under an option for streaming."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.start = 0

    def forward(self, x, streaming=False):
        start = self.start
        x = x[start:]
        if streaming:
            start = self.start + x.nonzero()[:, -1].min().item()
        self.start = start
        return x


def main():
    trained, loaded = Net(), Net()
    loaded.load_state_dict(trained.state_dict())
    x = torch.arange(64.0)
    assert torch.equal(trained(x), loaded(x))
