"""A scheduler's state is its attributes, which the loader accepts."""

import torch
from timm.scheduler import CosineLRScheduler
from timm.utils import AverageMeter


def main():
    optimizer = torch.optim.SGD(torch.nn.Linear(2, 2).parameters(), lr=0.1)
    meter = AverageMeter()
    meter.update(0.5)
    torch.save({"schedule": CosineLRScheduler(optimizer, 5).state_dict(), "loss": meter.avg}, "last.pt")
    torch.load("last.pt")
