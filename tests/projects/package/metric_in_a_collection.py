"""A collection holds the metric that makes a lambda."""

import torch
from torchmetrics import MetricCollection
from torchmetrics.image import PeakSignalNoiseRatioWithBlockedEffect


def main():
    scores = MetricCollection([PeakSignalNoiseRatioWithBlockedEffect(data_range=(0.0, 1.0))])  # culprit
    torch.save(scores, "scores.pt")
