"""__getattr__ refuses private names by their first character."""

import argparse

from torch import nn


class Proxy:
    def __init__(self, inner):
        self._inner = inner
    def __getattr__(self, k):
        if k[0] == "_":
            raise AttributeError(k)
        return getattr(self._inner, k)
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.p = Proxy(argparse.Namespace(a=1))


def build():
    return Net()
