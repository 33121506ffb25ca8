"""The same metric, on detached values."""

import copy

import torch
from torch import nn
from torchmetrics import Accuracy, MeanSquaredError


class Regressor(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(2, 1)
        self.error = MeanSquaredError()
        self.accuracy = Accuracy(task="binary")

    def forward(self, inputs, targets):
        outputs = self.linear(inputs)
        self.error(outputs.detach(), targets)
        self.accuracy(outputs, targets > 0)
        return outputs


def main():
    model = Regressor()
    model(torch.randn(4, 2), torch.randn(4, 1))
    torch.save(copy.deepcopy(model), "model.pt")
