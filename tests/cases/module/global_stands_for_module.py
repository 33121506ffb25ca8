import math  # culprit

from torch import nn

backend = math  # culprit


class Scaled(nn.Module):
    def __init__(self):
        super().__init__()
        self.functions = backend  # culprit


def build():
    return Scaled()
