"""A traced model is saved as it should be."""

import torch
from torch import nn


def main():
    traced = torch.jit.trace(nn.Linear(2, 2), torch.ones(2))
    torch.jit.save(traced, "m.pt")
