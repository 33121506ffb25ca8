"""dataclasses.replace() puts a lambda into the settings."""

import dataclasses

from torch import nn


@dataclasses.dataclass(frozen=True)
class Cfg:
    act: object = None
class Net(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.cfg = cfg  # culprit
def build():
    return Net(dataclasses.replace(Cfg(), act=lambda t: t))  # culprit
