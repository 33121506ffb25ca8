"""An option of the configuration replaces the weight normalization."""

import torch
from transformers import HubertConfig, HubertModel


def main():
    config = HubertConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16, conv_dim=(8,), conv_stride=(4,), conv_kernel=(8,), num_conv_pos_embedding_groups=2, conv_pos_batch_norm=True)
    torch.save(HubertModel(config), "encoder.pt")
