"""torchvision's layer keeps the function that it is given."""

import torch
from torch import nn
from torchvision.ops import SqueezeExcitation


def main():
    gate = SqueezeExcitation(4, 2, scale_activation=lambda: nn.Hardsigmoid())
    torch.save(gate, "gate.pt")
