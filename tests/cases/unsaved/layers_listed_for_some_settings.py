"""The layers go into a plain dict under a condition that cannot be judged."""

import json

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.heads = {}  # culprit
        for task, width in json.loads('{"depth": 4}').items():
            if width > 0:
                self.heads[task] = nn.Linear(64, width)  # culprit

    def forward(self, x):
        return torch.cat([head(x) for head in self.heads.values()])


def main():
    trained, loaded = Net(), Net()
    loaded.load_state_dict(trained.state_dict())
    x = torch.arange(64.0)
    assert torch.equal(trained(x), loaded(x))
