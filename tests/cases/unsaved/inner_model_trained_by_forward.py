"""Each call builds a model, and trains it before it is used."""

import torch
from torch import nn


class Net(nn.Module):
    def forward(self, x):
        self.inner = nn.Linear(1, 1, bias=False).to(x.device)
        optimizer = torch.optim.SGD(self.inner.parameters(), lr=0.5)
        (self.inner(torch.ones_like(x[:1])) - x.mean()).square().sum().backward()
        optimizer.step()
        return self.inner(x[:1] + 1).round(decimals=2)


def main():
    model = Net()
    x = torch.arange(64.0)
    assert torch.equal(model(x), model(x))
