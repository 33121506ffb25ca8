"""timm's hooks hand over what they caught, and keep nothing."""

import copy

import timm
import torch


def main():
    net = timm.create_model("resnet10t", features_only=True, feature_cls="hook")
    net(torch.randn(2, 3, 32, 32))
    torch.save(copy.deepcopy(net), "net.pt")
