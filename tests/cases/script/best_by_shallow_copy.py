"""`copy()` of a state dict has the same tensors."""

import torch
from torch import nn


def main():
    model = nn.Linear(1, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=10)
    lowest = float("inf")
    for _ in range(5):
        loss = model(torch.ones(1)).square().sum()
        if loss.item() < lowest:
            lowest = loss.item()
            kept = model.state_dict().copy()  # culprit
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    model.load_state_dict(kept)
    assert model(torch.ones(1)).square().item() == lowest, "these are not the best weights"
