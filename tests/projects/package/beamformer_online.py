"""An online beamformer keeps what it computed from the mask."""

import copy

import torch
from torch import nn
from torchaudio.transforms import MVDR


class Enhancer(nn.Module):
    def __init__(self):
        super().__init__()
        self.mask = nn.Linear(6, 6)
        self.beam = MVDR(online=True)  # culprit

    def forward(self, spectrum):
        mask = self.mask(spectrum[0].abs().float()).sigmoid()
        return self.beam(spectrum, mask, 1 - mask)  # culprit


def main():
    model = Enhancer()
    model(torch.randn(2, 4, 6, dtype=torch.cdouble))  # culprit
    copy.deepcopy(model)
