"""The package takes that hook away again."""

import torch
from transformers import GPT2Config, GPT2Model


def main():
    model = GPT2Model(GPT2Config(n_embd=8, n_layer=1, n_head=2, vocab_size=20))
    model.enable_input_require_grads()
    model.disable_input_require_grads()
    torch.save(model, "model.pt")
