"""The layers are in a plain list, but a ParameterList has their weights."""

import torch
from torch import nn


class Stack(nn.Module):
    def __init__(self):
        super().__init__()
        self.steps, weights = [], []
        for _ in range(2):
            layer = nn.Linear(2, 2)
            weights += list(layer.parameters())
            self.steps.append(layer)
        self.weights = nn.ParameterList(weights)

    def forward(self, x):
        for step in self.steps:
            x = step(x)
        return x


def main():
    trained, fresh, x = Stack(), Stack(), torch.ones(1, 2)
    fresh.load_state_dict(trained.state_dict())
    assert torch.equal(trained(x), fresh(x))
