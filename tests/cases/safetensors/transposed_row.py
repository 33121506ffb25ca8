"""A matrix with one row is contiguous either way."""

from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.score = nn.Linear(4, 1)

    def forward(self, x):
        return x


def main():
    model = Net()
    save_file({"w": model.score.weight.detach().t()}, "net.safetensors")
