"""Each read of a key that is not saved has a guard."""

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


def main():
    torch.save({"model": Net().state_dict(), "version": 1}, "run.pt")
    state = torch.load("run.pt")
    epoch = state.get("epoch", 0)
    if "best" in state:
        epoch += state["best"]
    if state["version"] > 1:
        epoch += state["steps"]
    try:
        epoch += state["warmup"]
    except KeyError:
        epoch += 1
    Net().load_state_dict(state.get("model", state))
