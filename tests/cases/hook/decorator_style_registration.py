"""A local function is registered as a hook by a decorator."""

from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        @self.fc.register_forward_hook  # culprit
        def check(m, i, o):  # culprit
            assert o.isfinite().all()


def build():
    return Net()
