"""Asking for attention maps leaves hooks on the layers."""

import torch
from transformers import ViTConfig, ViTModel


def main():
    config = ViTConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8, image_size=8, patch_size=4, attn_implementation="eager")
    model = ViTModel(config).eval()
    with torch.no_grad():
        model(torch.randn(1, 3, 8, 8), output_attentions=True)  # culprit
    torch.save(model, "model.pt")
