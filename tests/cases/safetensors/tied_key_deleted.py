"""One of the two keys is taken out."""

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
    state = model.state_dict()
    del state["second.weight"]
    save_file(state, "net.safetensors")
