"""torchaudio's encoder has a parametrization too."""

import torch
import torchaudio
from torch import nn


class Verifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = torchaudio.models.wav2vec2_model(  # culprit
            "group_norm", [(8, 4, 2)], False, 8, 0.0, 4, 2, 1, 2, 0.0, 8, 0.0, 0.0, False, 0.0, None
        )


def main():
    torch.save(Verifier(), "verifier.pt")
