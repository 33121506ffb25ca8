"""Values match the names in `typing`, and the less obvious of their bases."""

from typing import Dict, Iterator, List

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        sizes, names = [2, 2], {"in": 2}
        self.first = nn.Linear(*sizes) if isinstance(sizes, List) else lambda x: x
        self.second = nn.ReLU() if isinstance(names, Dict) else lambda x: x
        self.third = None if isinstance(self.parameters(), Iterator) else lambda x: x
        self.fourth = None if isinstance(nn.LazyLinear(2), nn.Linear) else lambda x: x
        self.fifth = None if isinstance(range(2), range) else lambda x: x


def build():
    return Net()
