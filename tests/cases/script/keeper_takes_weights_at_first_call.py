"""The first call always keeps the weights, and the later, worse epochs change them."""

import torch
from torch import nn


class Keeper:
    def __init__(self):
        self.lowest = None

    def __call__(self, loss, model):
        if self.lowest is None or loss < self.lowest:
            self.lowest = loss
            self.weights = model.state_dict()  # culprit


def train_epoch(model, optimizer):
    loss = (model(torch.ones(2)) - 1).square().sum()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return (model(torch.ones(2)) - 1).square().sum().item()


def main():
    model = nn.Linear(2, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
    keeper = Keeper()
    for _ in torch.arange(4).tolist():
        keeper(train_epoch(model, optimizer), model)
    model.load_state_dict(keeper.weights)
    assert (model(torch.ones(2)) - 1).square().sum().item() == keeper.lowest
