"""A whole model is no state dict."""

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
    torch.save(Net(), "net.pt")
    Net().load_state_dict(torch.load("net.pt", weights_only=False))  # culprit
