"""The model."""

import torch
from torch import nn


class NormedConv1d(nn.Conv1d):
    """Weight normalization that keeps no computed tensor, and so can be both copied and saved."""

    def __init__(self, in_channels, out_channels, kernel_size):
        super().__init__(in_channels, out_channels, kernel_size)
        self.length = nn.Parameter(self.weight.detach().norm(dim=(1, 2), keepdim=True))

    def forward(self, x):
        weight = self.length * self.weight / self.weight.norm(dim=(1, 2), keepdim=True)
        return nn.functional.conv1d(x, weight, self.bias)


class Spotter(nn.Module):
    def __init__(self, mel_bands, channels, keywords):
        super().__init__()
        self.mel_bands = mel_bands
        self.conv = NormedConv1d(mel_bands, channels, 3)
        self.gain = nn.Parameter(torch.ones(1))
        self.head = nn.Linear(channels, keywords)

    # A method follows its object into a copy, while a lambda would stay with the original.
    def activate(self, x):
        return self.gain * torch.relu(x)

    def forward(self, mel):
        features = self.activate(self.conv(mel[:, : self.mel_bands]))
        return self.head(features.mean(dim=-1))
