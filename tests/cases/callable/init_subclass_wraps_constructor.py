"""__init_subclass__ makes each heir drop its lambda when it is saved."""
from torch import nn


class Base(nn.Module):
    def __init_subclass__(cls, **options):
        super().__init_subclass__(**options)
        cls.__getstate__ = Base.plain_state

    def plain_state(self):
        return {k: v for k, v in self.__dict__.items() if k != "act"}


class Net(Base):
    def __init__(self):
        super().__init__()
        self.act = lambda x: x * 2


def build():
    return Net()
