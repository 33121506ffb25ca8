"""A recognizer is loaded from a folder and exported as one file."""

import torch
from transformers import HubertConfig, HubertForCTC


def main():
    HubertForCTC(HubertConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16, conv_dim=(8,), conv_stride=(4,), conv_kernel=(8,), num_conv_pos_embedding_groups=2)).save_pretrained("start")
    model = HubertForCTC.from_pretrained("start")  # culprit
    torch.save({"model": model, "step": 0}, "recognizer.pt")
