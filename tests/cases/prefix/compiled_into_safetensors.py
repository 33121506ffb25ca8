"""The keys of a compiled model keep their prefix in a file of safetensors."""

import torch
from safetensors.torch import load_file, save_file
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
    save_file(torch.compile(Net(), backend="eager").state_dict(), "net.safetensors")
    Net().load_state_dict(load_file("net.safetensors"))  # culprit
