"""Trains a spotter, and keeps a copy of it."""

import copy

import torch
from speech.factory import tiny_spotter


def train(steps=3):
    model = tiny_spotter()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    mel, labels = torch.randn(4, 8, 20), torch.arange(4)
    for _ in range(steps):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(mel), labels).backward()
        optimizer.step()
    return copy.deepcopy(model)


if __name__ == "__main__":
    print("kept", type(train()).__name__)
