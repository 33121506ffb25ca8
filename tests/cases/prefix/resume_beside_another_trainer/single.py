"""Trains on one device."""

import sys

import torch
from torch import nn


def train(name):
    torch.save(nn.Linear(2, 2).state_dict(), f"{name}.pt")


if __name__ == "__main__":
    train(sys.argv[1])
