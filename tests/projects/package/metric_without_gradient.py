"""A metric that counts caches nothing of the graph."""

import copy

import torch
from torch import nn
from torchmetrics.classification import BinaryF1Score, MulticlassAccuracy


def main():
    net = nn.Linear(2, 3)
    scores = nn.ModuleList([MulticlassAccuracy(3), BinaryF1Score()])
    logits = net(torch.randn(4, 2))
    scores[0](logits, torch.tensor([0, 1, 2, 0]))
    scores[1](logits[:, 0], torch.tensor([0, 1, 1, 0]))
    copy.deepcopy(scores)
