"""A neural codec normalizes the weights of all its convolutions."""

import torch
from transformers import EncodecConfig, EncodecModel


def main():
    codec = EncodecModel(EncodecConfig(hidden_size=8, num_filters=4, codebook_size=4))  # culprit
    torch.save(codec.decoder, "decoder.pt")
