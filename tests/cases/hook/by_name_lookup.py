"""The hooked layer is found by its name in named_modules()."""

from torch import nn


class Net(nn.Module):
    def __init__(self, names=("0",)):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(4, 4), nn.ReLU())
        self.out = {}
        for n in names:
            dict(self.body.named_modules())[n].register_forward_hook(self.tap(n))  # culprit
    def tap(self, n):
        def fn(_, __, o):  # culprit
            self.out[n] = o.detach()
        return fn  # culprit


def build():
    return Net()
