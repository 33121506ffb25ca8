"""The program tells the loader to accept the classes of a package."""

import torch
from timm.utils import AverageMeter
from torchvision.models.detection.image_list import ImageList


def main():
    batch = ImageList(torch.zeros(1, 3, 2, 2), [(2, 2)])
    torch.save({"meter": AverageMeter(), "batch": batch}, "last.pt")
    torch.serialization.add_safe_globals([AverageMeter, ImageList])
    torch.load("last.pt")
