"""Only the convolutional front end of the encoder is kept."""

import torch
from torch import nn
from transformers import Wav2Vec2Config, Wav2Vec2Model


class Detector(nn.Module):
    def __init__(self):
        super().__init__()
        config = Wav2Vec2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16, conv_dim=(8,), conv_stride=(4,), conv_kernel=(8,), num_conv_pos_embedding_groups=2)
        self.front = Wav2Vec2Model(config).feature_extractor
        self.score = nn.Linear(8, 1)


def main():
    torch.save(Detector(), "detector.pt")
