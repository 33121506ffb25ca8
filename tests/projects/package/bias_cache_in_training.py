"""In training nothing is cached."""

import copy

import timm
import torch


def main():
    model = timm.create_model("levit_128s", num_classes=2)
    model(torch.randn(2, 3, 224, 224))
    copy.deepcopy(model)
