"""A metaclass finishes each new object with a method that makes a lock."""
import threading

from torch import nn


class Finishing(type):
    def __call__(cls, *args, **kwargs):
        made = super().__call__(*args, **kwargs)
        made.finish()
        return made


class Net(nn.Module, metaclass=Finishing):
    def finish(self):
        self.guard = threading.Lock()  # culprit


def build():
    return Net()
