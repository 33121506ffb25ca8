"""One option wraps before the save and before the load."""

import json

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


def train(options):
    model = Net()
    if options["parallel"]:
        model = nn.DataParallel(model)
    if options["resume"]:
        model.load_state_dict(torch.load(options["resume"])["weights"])
    torch.save({"weights": model.state_dict()}, f"epoch{options['epochs']}.pt")


def main():
    train(json.loads('{"parallel": true, "epochs": 1, "resume": ""}'))
    train(json.loads('{"parallel": true, "epochs": 2, "resume": "epoch1.pt"}'))
