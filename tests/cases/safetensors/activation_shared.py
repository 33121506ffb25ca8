"""A layer without weights has no keys to share."""

from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.act = nn.ReLU()
        self.path = nn.Sequential(nn.Linear(4, 4), self.act)

    def forward(self, x):
        return x


def main():
    model = Net()
    save_file(model.state_dict(), "net.safetensors")
