"""__getstate__ keeps only what pickles."""

import pickle

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fn = lambda t: t
    def __getstate__(self):
        state = {}
        for k, v in self.__dict__.items():
            try:
                pickle.dumps(v)
            except Exception:
                continue
            state[k] = v
        return state


def build():
    return Net()
