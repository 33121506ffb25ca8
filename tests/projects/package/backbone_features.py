"""The feature extractor of timm can be copied and saved after a pass."""

import copy

import timm
import torch


def main():
    net = timm.create_model("resnet10t", features_only=True, out_indices=(1, 2))
    net(torch.randn(2, 3, 32, 32))
    torch.save(copy.deepcopy(net), "net.pt")
