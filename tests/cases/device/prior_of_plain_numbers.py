"""Scalars mix with any device."""

import torch
from torch import nn

MOVES = True


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.prior = torch.distributions.Normal(0.0, 1.0, validate_args=False)

    def forward(self, x):
        return self.prior.log_prob(self.fc(x))


def build():
    return Net()


def sample():
    return (torch.randn(2, 4),)
