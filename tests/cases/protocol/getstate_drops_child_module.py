"""__getstate__ leaves a layer out of `_modules`."""

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.utils.weight_norm(nn.Linear(4, 4))
    def __getstate__(self):
        state = self.__dict__.copy()
        state["_modules"] = {k: v for k, v in state["_modules"].items() if k != "head"}
        return state


def build():
    return Net()
