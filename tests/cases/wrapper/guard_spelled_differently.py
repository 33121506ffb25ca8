"""Another flag goes with the wrapping, and a second name keeps the bare model."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)
        self.gain = 1.0

    def forward(self, x):
        return self.layer(x) * self.gain

    def sample(self):
        return self(torch.ones(2))


def run(devices, is_parallel):
    model = Net()
    if len(devices) > 1:
        model = nn.DataParallel(model)
    bare = model
    if is_parallel:
        bare = model.module
    bare.sample()
    if is_parallel:
        model.module.sample()
    else:
        model.sample()


def main():
    run([0], False)
    run([0, 1], True)
