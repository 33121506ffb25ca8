"""A metric keeps the function that the project gives it."""

import torch
from torch import nn
from torchmetrics.audio import PermutationInvariantTraining


class Separator(nn.Module):
    def __init__(self):
        super().__init__()
        self.score = PermutationInvariantTraining(lambda a, b: -(a - b).abs().mean(-1))  # culprit


def main():
    torch.save(Separator(), "separator.pt")
