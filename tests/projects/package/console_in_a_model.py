"""An object from a package without PyTorch holds a lock."""

import copy

from rich.console import Console
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.console = Console()  # culprit


def main():
    copy.deepcopy(Net())
