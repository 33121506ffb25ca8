"""Only the keys that the model has are kept, and it has none of them."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)
        self.gain = 1.0

    def forward(self, x):
        return self.layer(x) * self.gain

    def sample(self):
        return self(torch.ones(2))


def main():
    trained = nn.DataParallel(Net())
    torch.save(trained.state_dict(), "last.pt")
    fresh = Net()
    own = fresh.state_dict()
    own.update({key: value for key, value in torch.load("last.pt").items() if key in own})
    fresh.load_state_dict(own)  # culprit
    assert torch.equal(fresh.layer.weight, trained.module.layer.weight), "no weight was loaded"
