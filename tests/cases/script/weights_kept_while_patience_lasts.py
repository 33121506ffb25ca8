"""A `while` loop keeps the weights of its first pass, and trains on."""

import torch
from torch import nn


def train_epoch(model, optimizer):
    loss = (model(torch.ones(2)) - 1).square().sum()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return (model(torch.ones(2)) - 1).square().sum().item()


def main():
    model = nn.Linear(2, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
    lowest, waited = None, 0
    while waited < 3:
        loss = train_epoch(model, optimizer)
        if lowest is None or loss < lowest:
            lowest = loss
            weights = model.state_dict()  # culprit
        else:
            waited += 1
    model.load_state_dict(weights)
    assert (model(torch.ones(2)) - 1).square().sum().item() == lowest
