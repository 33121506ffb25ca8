"""The layer goes into an attribute, and the next call replaces it."""

import torch
from torch import nn


class Net(nn.Module):
    def forward(self, x):
        self.head = nn.Linear(x.size(-1), 4).to(x.device)  # culprit
        return self.head(x)


def main():
    model = Net()
    assert torch.equal(model(torch.ones(8)), model(torch.ones(8)))
