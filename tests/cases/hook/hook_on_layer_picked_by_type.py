"""The type of a default decides the branch."""

import torch
from torch import nn


class Tap(nn.Module):
    def __init__(self, layer=-1):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(2, 2), nn.ReLU())
        if type(layer) == int:
            self.net[1].register_forward_hook(lambda *_: None)  # culprit


def build(**options):
    return Tap(**options)
