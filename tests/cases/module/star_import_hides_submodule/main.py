"""A later star import gives the submodule's name to a dict."""

from torch import nn


from data import coco
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.cfg = coco


def build():
    return Net()
