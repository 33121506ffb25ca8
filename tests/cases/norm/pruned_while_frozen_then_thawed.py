"""A layer is pruned while frozen; once thawed, its next call puts the weight on the graph."""
import copy

import torch
from torch import nn


from torch.nn.utils import prune


def main():
    layer = nn.Linear(2, 2).requires_grad_(False)
    prune.l1_unstructured(layer, "weight", 0.5)  # culprit
    layer.requires_grad_(True)
    layer(torch.ones(2))
    return copy.deepcopy(layer)  # culprit
