"""filter() keeps its lambda."""
from torch import nn


class Files(nn.Module):
    def __init__(self):
        super().__init__()
        self.names = filter(lambda name: name.endswith(".png"), ["a.png"])  # culprit


def build():
    return Files()
