"""A buffer keeps the order of the view that it is given."""

import torch
from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("basis", torch.rand(4, 3).T)  # culprit

    def forward(self, x):
        return x


def main():
    model = Net()
    save_file(model.state_dict(), "net.safetensors")
