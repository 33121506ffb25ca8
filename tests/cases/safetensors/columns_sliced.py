"""A slice of columns has gaps."""

from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.mix = nn.Linear(4, 4)

    def forward(self, x):
        return x


def main():
    model = Net()
    save_file({"w": model.mix.weight.detach()[:, :2]}, "net.safetensors")  # culprit
