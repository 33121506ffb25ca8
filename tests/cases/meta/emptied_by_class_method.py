"""A class method builds on the meta device, and leaves the mask as raw memory."""

import operator

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("ramp", torch.arange(1.0, 65.0), persistent=False)  # culprit

    def forward(self, x):
        return x * self.ramp

    @classmethod
    def restored(cls, state):
        with torch.device("meta"):
            model = cls()
        model.to_empty(device="cpu")
        model.load_state_dict(state)
        return model


def main():
    torch.use_deterministic_algorithms(True)
    loaded = operator.methodcaller("restored", {})(Net)
    assert torch.equal(loaded(torch.ones(64)), Net()(torch.ones(64)))
