"""The weights of a convolution follow the model's memory format."""

import torch
from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 4, 3)

    def forward(self, x):
        return x


def main():
    model = Net()
    model.to(memory_format=torch.channels_last)
    save_file(model.state_dict(), "net.safetensors")  # culprit
