"""Two methods of one class disagree on a key, and share no file name."""

import os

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


class Trainer:
    def __init__(self):
        self.model = Net()
        self.best = 0.0

    def write(self, path):
        torch.save({"model": self.model.state_dict(), "best": self.best}, path)

    def read(self, path):
        state = torch.load(path)
        self.model.load_state_dict(state["model"])
        self.best = state["best_score"]  # culprit


def main():
    os.environ["OUT"] = os.environ["IN"] = "run.pt"
    Trainer().write(os.environ["OUT"])
    Trainer().read(os.environ["IN"])
