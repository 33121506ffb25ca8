"""A list repeats one layer."""

from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.blocks = nn.ModuleList([nn.Linear(4, 4)] * 2)  # culprit

    def forward(self, x):
        return x


def main():
    model = Net()
    save_file(model.state_dict(), "net.safetensors")
