"""A comprehension leaves one key out."""

from safetensors.torch import save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(4, 4)
        self.second = nn.Linear(4, 4)
        self.second.weight = self.first.weight

    def forward(self, x):
        return x


def main():
    model = Net()
    state = {k: v for k, v in model.state_dict().items() if k != "second.weight"}
    save_file(state, "net.safetensors")
