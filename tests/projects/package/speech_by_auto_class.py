"""AutoModel picks a speech encoder whose positions are weight-normalized."""

import torch
from transformers import AutoModel, WavLMConfig


def main():
    config = WavLMConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16, conv_dim=(8,), conv_stride=(4,), conv_kernel=(8,), num_conv_pos_embedding_groups=2)
    encoder = AutoModel.from_config(config)  # culprit
    torch.save(encoder, "encoder.pt")
