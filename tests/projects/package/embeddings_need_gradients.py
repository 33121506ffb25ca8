"""The program asks the package for a hook on its embeddings."""

import torch
from transformers import GPT2Config, GPT2Model


def main():
    model = GPT2Model(GPT2Config(n_embd=8, n_layer=1, n_head=2, vocab_size=20))  # culprit
    model.enable_input_require_grads()  # culprit
    torch.save(model, "model.pt")
