"""reduce() composes functions into a lambda."""

import functools

import torch
from torch import nn


def compose(*fns):
    return functools.reduce(lambda f, g: lambda x: g(f(x)), fns)  # culprit
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.pre = compose(torch.abs, torch.sqrt)  # culprit


def build():
    return Net()
