"""A loop mends what the dictionary was built with."""

from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.mix = nn.Linear(4, 3)

    def forward(self, x):
        return x


def main():
    model = Net()
    tensors = {"w": model.mix.weight.detach().t()}
    for key, value in tensors.items():
        tensors[key] = value.contiguous()
    save_file(tensors, "net.safetensors")
