"""__getattr__ refuses several prefixes at once."""

from torch import nn


class Proxy:
    def __init__(self, t):
        self.target = t
    def __getattr__(self, k):
        if k.startswith(("__", "target")):
            raise AttributeError(k)
        return getattr(self.target, k)
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.p = Proxy([1])


def build():
    return Net()
