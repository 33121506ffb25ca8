"""The layout that `torch.save` takes is not flat."""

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
    save_file({"model": model.state_dict()}, "net.safetensors")  # culprit
