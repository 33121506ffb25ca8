"""A lambda goes into timm, which builds layers with it and keeps none."""

import timm
import torch
from torch import nn


def main():
    net = timm.create_model("resnet10t", act_layer=lambda inplace=False: nn.GELU())
    torch.save(net, "net.pt")
