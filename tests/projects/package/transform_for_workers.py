"""A transform of torchvision keeps a lambda, and workers are spawned."""

import torch
from torch.utils.data import DataLoader
from torchvision.datasets import FakeData
from torchvision.transforms import v2


def main():
    steps = v2.Compose([v2.ToImage(), v2.SanitizeBoundingBoxes(labels_getter=lambda sample: None)])  # culprit
    data = FakeData(2, (3, 8, 8), transform=steps)
    next(iter(DataLoader(data, num_workers=1, multiprocessing_context="spawn")))
