"""timm's hooks hand over what they caught, and keep nothing."""

import copy

import timm
import torch


def main():
    net = timm.create_model("mobilenetv3_small_050", features_only=True, feature_location="expansion")
    net(torch.randn(2, 3, 32, 32))
    torch.save(copy.deepcopy(net), "net.pt")
