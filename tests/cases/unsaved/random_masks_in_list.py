"""Each mask of a plain list is drawn."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.masks = [torch.rand(4) for _ in range(2)]  # culprit

    def forward(self, x):
        for mask in self.masks:
            x = x * mask.to(x.device)
        return x


def main():
    x = torch.rand(5, 4)
    trained = Net()
    trained(x)
    loaded = Net()
    loaded.load_state_dict(trained.state_dict())
    assert torch.equal(loaded.eval()(x), trained.eval()(x))
