"""Two parameters over one storage."""

from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(4, 4)
        self.second = nn.Linear(4, 4)
        self.second.weight = nn.Parameter(self.first.weight.data)  # culprit

    def forward(self, x):
        return x


def main():
    model = Net()
    save_file(model.state_dict(), "net.safetensors")
