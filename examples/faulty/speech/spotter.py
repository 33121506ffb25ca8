"""The model."""

import torch
from torch import nn
from torch.nn.utils import weight_norm


class Spotter(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.config = config
        self.conv = weight_norm(nn.Conv1d(config.mel_bands, config.channels, 3))
        self.gain = nn.Parameter(torch.ones(1))
        self.activate = lambda x: self.gain * torch.relu(x)
        self.head = nn.Linear(config.channels, config.keywords)

    def forward(self, mel):
        features = self.activate(self.conv(mel[:, : self.config.mel_bands]))
        return self.head(features.mean(dim=-1))
