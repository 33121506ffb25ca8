"""In eval mode LeViT caches its attention biases with their graph."""

import copy

import timm
import torch


def main():
    model = timm.create_model("levit_128s", num_classes=2).eval()  # culprit
    model(torch.randn(1, 3, 224, 224))  # culprit
    copy.deepcopy(model)
