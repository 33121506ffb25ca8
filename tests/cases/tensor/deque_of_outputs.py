"""A bounded deque keeps recent outputs."""
import collections

import torch
from torch import nn


class Smooth(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)
        self.recent = collections.deque(maxlen=3)

    def forward(self, x):
        self.recent.append(torch.special.expit(self.fc(x)).nanmedian())  # culprit
        return x


def build():
    smooth = Smooth()
    smooth(torch.ones(2))
    return smooth
