"""With `strict=False`, no weight of a compiled model arrives."""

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
    trained = torch.compile(Net(), backend="eager")
    torch.save(trained.state_dict(), "last.pt")
    fresh = Net()
    fresh.load_state_dict(torch.load("last.pt"), strict=False)  # culprit
    assert torch.equal(fresh.layer.weight, trained.layer.weight), "no weight was loaded"
