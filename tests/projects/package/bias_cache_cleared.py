"""Going back to training empties the cache."""

import copy

import timm
import torch


def main():
    model = timm.create_model("tiny_vit_5m_224", num_classes=2).eval()
    model(torch.randn(1, 3, 224, 224))
    model.train()
    copy.deepcopy(model)
