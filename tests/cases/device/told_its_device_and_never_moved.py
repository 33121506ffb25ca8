"""The model makes its tensors where it was told to be."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self, place="cpu"):
        super().__init__()
        self.place = place
        self.mix = nn.Linear(4, 4).to(place)
        self.ramp = torch.arange(4.0, device=place)

    def forward(self, x):
        return self.mix(x) + torch.zeros(4, device=self.place) + self.ramp


def main():
    place = "cuda" if torch.cuda.is_available() else "meta"
    Net(place)(torch.ones(2, 4, device=place))
