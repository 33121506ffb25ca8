"""Inside its own method, and behind `_orig_mod`, a compiled model is bare."""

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


class Saving(Net):
    def save(self, path):
        torch.save(self.state_dict(), path)


def main():
    model = torch.compile(Saving(), backend="eager")
    model.save("first.pt")
    torch.save(getattr(model, "_orig_mod", model).state_dict(), "second.pt")
    Saving().load_state_dict(torch.load("first.pt"))
    Saving().load_state_dict(torch.load("second.pt"))
