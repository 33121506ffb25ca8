"""A method of the package adds the normalization."""

import torch
from transformers import SpeechT5HifiGan, SpeechT5HifiGanConfig


def main():
    vocoder = SpeechT5HifiGan(SpeechT5HifiGanConfig(model_in_dim=4, upsample_initial_channel=32))
    vocoder.apply_weight_norm()  # culprit
    torch.save(vocoder, "vocoder.pt")
