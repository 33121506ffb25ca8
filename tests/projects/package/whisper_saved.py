"""Whisper has no such layer."""

import copy

import torch
from transformers import WhisperConfig, WhisperForConditionalGeneration


def main():
    config = WhisperConfig(d_model=8, encoder_layers=1, decoder_layers=1, encoder_attention_heads=2, decoder_attention_heads=2, encoder_ffn_dim=8, decoder_ffn_dim=8)
    model = WhisperForConditionalGeneration(config)
    model.freeze_encoder()
    torch.save(copy.deepcopy(model), "whisper.pt")
