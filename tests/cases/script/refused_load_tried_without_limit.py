"""The handler loads the file in another way."""

import argparse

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
    torch.save({"net": Net().state_dict(), "options": argparse.Namespace(width=2)}, "net.pt")
    try:
        return torch.load("net.pt")
    except Exception:
        return torch.load("net.pt", weights_only=False)
