"""A class of the project builds the encoder in one method and saves it in another."""

import torch
from transformers import HubertConfig, HubertForSequenceClassification


class Run:
    def __init__(self):
        self.model = self.build()

    def build(self):
        return HubertForSequenceClassification(HubertConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16, conv_dim=(8,), conv_stride=(4,), conv_kernel=(8,), num_conv_pos_embedding_groups=2))  # culprit

    def finish(self, path):
        torch.save(self.model.cpu(), path)


def main():
    Run().finish("last.pt")
