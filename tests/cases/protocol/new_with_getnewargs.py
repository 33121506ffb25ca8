"""__getnewargs__ gives __new__ what it needs."""
from torch import nn


class Size:
    def __new__(cls, width):
        made = super().__new__(cls)
        made.width = width
        return made

    def __getnewargs__(self):
        return (self.width,)


def build():
    model = nn.Linear(2, 2)
    model.size = Size(2)
    return model
