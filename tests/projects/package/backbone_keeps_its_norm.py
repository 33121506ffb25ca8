"""ResNet keeps the factory of its normalization."""

import torch
from torch import nn
from torchvision.models import resnet18


def main():
    net = resnet18(norm_layer=lambda channels: nn.GroupNorm(2, channels))  # culprit
    torch.save(net, "net.pt")
