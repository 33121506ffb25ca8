"""A wrapper of torchmetrics copies the metric, which holds a module."""

import torch
from torchmetrics import BootStrapper, MeanMetric


class Score(MeanMetric):
    def __init__(self):
        super().__init__()
        self.backend = torch  # culprit


def main():
    BootStrapper(Score())
