"""A metaclass that makes the class from a copy of its body leaves it findable."""
import abc

from torch import nn


KINDS = {}


class Registering(abc.ABCMeta):
    def __new__(meta, name, bases, body):
        made = super().__new__(meta, name, bases, dict(body))
        KINDS[name] = made
        return made


class Net(nn.Module, metaclass=Registering):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)


def build():
    return KINDS["Net"]()
