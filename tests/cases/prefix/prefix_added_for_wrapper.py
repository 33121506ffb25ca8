"""The loader puts `module.` before each key, or looks at the keys first."""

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
    torch.save(Net().state_dict(), "bare.pt")
    renamed = {"module." + key: value for key, value in torch.load("bare.pt").items()}
    nn.DataParallel(Net()).load_state_dict(renamed)
    weights = torch.load("bare.pt")
    model = Net()
    if any(key.startswith("module.") for key in weights):
        model = nn.DataParallel(model)
    model.load_state_dict(weights)
