"""Categorical keeps normalized logits, not the parameter."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.logits = nn.Parameter(torch.zeros(4))  # culprit
        self.mix = torch.distributions.Categorical(logits=self.logits)  # culprit


def build():
    return Net()
