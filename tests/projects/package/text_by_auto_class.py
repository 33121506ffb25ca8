"""AutoModel picks a text encoder, which can be saved whole."""

import torch
from transformers import AutoModel, RobertaConfig


def main():
    encoder = AutoModel.from_config(RobertaConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8, vocab_size=20))
    encoder(torch.ones(1, 4, dtype=torch.long))
    torch.save(encoder, "encoder.pt")
