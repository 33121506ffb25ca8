"""A traced feature extractor can be copied."""

import copy

import torch
from torchvision.models import resnet18
from torchvision.models.feature_extraction import create_feature_extractor


def main():
    body = create_feature_extractor(resnet18(), ["layer1"])
    body(torch.randn(2, 3, 32, 32))
    copy.deepcopy(body)
