"""A loop calls __next__, which keeps its last output."""
import copy

import torch
from torch import nn


class Rollout(nn.Module):
    def __init__(self):
        super().__init__()
        self.cell = nn.Linear(2, 2)

    def __iter__(self):
        return self

    def __next__(self):
        self.latest = self.cell(torch.ones(2))  # culprit
        return self.latest


def main():
    rollout = Rollout()
    for _ in rollout:
        break
    return copy.deepcopy(rollout)  # culprit
