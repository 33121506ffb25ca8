"""A detector can be copied and saved after a pass."""

import copy

import torch
from torchvision.models.detection import fasterrcnn_mobilenet_v3_large_320_fpn


def main():
    detector = fasterrcnn_mobilenet_v3_large_320_fpn(weights=None, weights_backbone=None).eval()
    detector([torch.rand(3, 32, 32)])
    torch.save(copy.deepcopy(detector), "detector.pt")
