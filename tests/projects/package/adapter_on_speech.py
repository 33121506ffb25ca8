"""peft wraps the encoder, and its parametrization stays."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import Wav2Vec2Config, Wav2Vec2Model


def main():
    base = Wav2Vec2Model(Wav2Vec2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16, conv_dim=(8,), conv_stride=(4,), conv_kernel=(8,), num_conv_pos_embedding_groups=2))  # culprit
    model = get_peft_model(base, LoraConfig(r=2, target_modules=["q_proj"]))
    torch.save(model, "adapted.pt")
