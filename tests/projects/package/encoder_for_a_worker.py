"""A speech encoder goes to a spawned process."""

import torch.multiprocessing as mp
from transformers import Wav2Vec2Config, Wav2Vec2Model


def work(rank, encoder):
    print(rank, encoder.training)


def main():
    encoder = Wav2Vec2Model(Wav2Vec2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16, conv_dim=(8,), conv_stride=(4,), conv_kernel=(8,), num_conv_pos_embedding_groups=2))  # culprit
    mp.spawn(work, args=(encoder,))
