"""A __new__ with a required argument cannot be called by a copy."""
from torch import nn


class Size:
    def __new__(cls, width):  # culprit
        made = super().__new__(cls)
        made.width = width
        return made


def build():
    model = nn.Linear(2, 2)
    model.size = Size(2)  # culprit
    return model
