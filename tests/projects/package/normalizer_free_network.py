"""NFNet's activations come from a local factory, which is not kept."""

import copy

import timm
import torch


def main():
    net = timm.create_model("test_nfnet")
    torch.save(copy.deepcopy(net), "net.pt")
