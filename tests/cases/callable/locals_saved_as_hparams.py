"""locals() brings a lambda argument along."""

from torch import nn


class Net(nn.Module):
    def __init__(self, dim=4, init=lambda w: w):  # culprit
        super().__init__()
        self.hparams = {k: v for k, v in locals().items() if k not in ("self", "__class__")}  # culprit


def build():
    return Net()
