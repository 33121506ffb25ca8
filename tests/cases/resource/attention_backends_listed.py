"""The members of SDPBackend belong to a class that pickle cannot find by its name."""

from torch import nn
from torch.nn.attention import SDPBackend


class Attend(nn.Module):
    def __init__(self):
        super().__init__()
        self.backends = [SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]  # culprit


def build():
    return Attend()
