"""The same codec with another normalization."""

import torch
from transformers import EncodecConfig, EncodecModel


def main():
    config = EncodecConfig(hidden_size=8, num_filters=4, codebook_size=4, norm_type="time_group_norm")
    torch.save(EncodecModel(config), "codec.pt")
