"""An object of a package's class is refused by the loader."""

import torch
from timm.utils import AverageMeter


def main():
    meter = AverageMeter()  # culprit
    torch.save({"step": 1, "meter": meter}, "last.pt")  # culprit
    torch.load("last.pt")  # culprit
