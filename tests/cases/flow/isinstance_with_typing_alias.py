"""`typing.List` and `typing.Dict` match lists and dicts."""

from typing import Dict, List

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        sizes, names = [2, 2], {"in": 2}
        self.first = nn.Linear(*sizes) if isinstance(sizes, List) else lambda x: x
        self.second = nn.ReLU() if isinstance(names, Dict) else lambda x: x


def build():
    return Net()
