"""VITS normalizes the weights of its flows."""

import torch
from transformers import VitsConfig, VitsModel


def main():
    config = VitsConfig(hidden_size=8, num_hidden_layers=1, ffn_dim=8, flow_size=8, upsample_initial_channel=32)
    torch.save(VitsModel(config), "voice.pt")  # culprit
