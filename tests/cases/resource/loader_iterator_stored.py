"""A loader can be copied, and an iterator over it cannot."""

import torch
from torch import nn
from torch.utils.data import DataLoader


class Replay(nn.Module):
    def __init__(self, memory):
        super().__init__()
        self.loader = DataLoader(memory, batch_size=2)
        self.batches = iter(self.loader)  # culprit


def build():
    return Replay(torch.ones(4, 2))
