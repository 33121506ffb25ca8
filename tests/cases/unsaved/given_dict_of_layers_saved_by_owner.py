"""A loss uses layers from a dict that its maker keeps and saves."""

import torch
from torch import nn


class Loss(nn.Module):
    def __init__(self, parts):
        super().__init__()
        self.parts = parts

    def forward(self, x):
        return self.parts["critic"](x).sum()


def make():
    parts = {"critic": nn.Linear(4, 1)}
    return parts, Loss(parts)


def main():
    (parts, trained), (fresh, loaded) = make(), make()
    fresh["critic"].load_state_dict(parts["critic"].state_dict())
    assert trained(torch.ones(4)) == loaded(torch.ones(4))
