"""Gradients made with create_graph=True hang on a graph."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
    def forward(self, x):
        x = x.requires_grad_()
        y = self.fc(x)
        (g,) = torch.autograd.grad(y.sum(), x, create_graph=True)  # culprit
        self.penalty = g.norm()  # culprit
        return y


def build():
    model = Net()
    model(torch.randn(2, 4))
    return model
