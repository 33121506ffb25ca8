"""torchaudio's transforms can be copied and saved."""

import copy

import torch
from torch import nn
from torchaudio import transforms


def main():
    front = nn.Sequential(transforms.Resample(16000, 8000), transforms.MelSpectrogram(n_mels=8), transforms.AmplitudeToDB())
    front(torch.randn(1, 1600))
    torch.save(copy.deepcopy(front), "front.pt")
