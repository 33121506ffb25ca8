"""The model is wrapped on several GPUs, and unwrapped always."""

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


def save(model):
    torch.save(model.module.state_dict(), "last.pt")  # culprit


def main():
    model = Net()
    if torch.cuda.device_count() > 1:
        model = nn.DataParallel(model)
    for step in range(4):
        if step % 2 == 0:
            save(model)
