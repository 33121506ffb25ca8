"""dict.fromkeys puts one lambda under each key."""
from torch import nn


class Heads(nn.Module):
    def __init__(self):
        super().__init__()
        self.post = dict.fromkeys(["a", "b"], lambda x: x)  # culprit


def build():
    return Heads()
