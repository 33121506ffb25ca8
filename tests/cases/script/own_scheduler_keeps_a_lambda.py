"""A scheduler's state dict has all its attributes."""

import torch
from torch import nn


class Warmup(torch.optim.lr_scheduler.LRScheduler):
    def __init__(self, optimizer, steps):
        self.ramp = lambda step: min(1, step / steps)  # culprit
        super().__init__(optimizer)

    def get_lr(self):
        return [rate * self.ramp(self.last_epoch) for rate in self.base_lrs]


def main():
    optimizer = torch.optim.SGD(nn.Linear(1, 1).parameters(), lr=1)
    torch.save({"scheduler": Warmup(optimizer, 10).state_dict()}, "run.pt")  # culprit
