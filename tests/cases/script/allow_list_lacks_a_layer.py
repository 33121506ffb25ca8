"""The allow list has the model, and not the class of its layer."""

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
    torch.save(Net(), "net.pt")  # culprit
    if hasattr(torch.serialization, "add_safe_globals"):
        torch.serialization.add_safe_globals([Net])
    return torch.load("net.pt")
