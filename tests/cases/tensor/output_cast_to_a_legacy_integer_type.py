"""Whole numbers hang on no graph."""

import torch
from torch import nn


class Quantizer(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Linear(2, 2)

    def forward(self, x):
        y = self.scale(x)
        self.codes = y.type(torch.LongTensor)
        return y


def build():
    model = Quantizer()
    model(torch.ones(1, 2))
    return model
