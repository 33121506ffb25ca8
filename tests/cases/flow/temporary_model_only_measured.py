"""A model that never leaves its function cannot be copied."""

import torch
from torch import nn


def width():
    probe = nn.utils.weight_norm(nn.Linear(4, 4))
    return probe(torch.zeros(1, 4)).shape[-1]
def build():
    return nn.Linear(width(), 2)
