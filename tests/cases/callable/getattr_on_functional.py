"""getattr() picks a function that does not pickle."""

import torch.nn.functional as F
from torch import nn


class Net(nn.Module):
    def __init__(self, act="gelu", pool="max"):
        super().__init__()
        self.act = getattr(F, act)
        self.pool = getattr(F, f"{pool}_pool2d")  # culprit


def build():
    return Net()
