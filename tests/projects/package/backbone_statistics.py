"""A helper of timm hooks a function of the project onto the layers."""

import timm
import torch
from timm.utils.model import ActivationStatsHook, avg_ch_var


def main():
    net = timm.create_model("resnet10t")
    ActivationStatsHook(net, ["layer1.0"], [avg_ch_var])  # culprit
    torch.save(net, "net.pt")
