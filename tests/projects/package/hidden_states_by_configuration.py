"""The configuration asks for hidden states, and the first call adds hooks."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel


def main():
    model = GPT2LMHeadModel(GPT2Config(n_embd=8, n_layer=1, n_head=2, vocab_size=20, output_hidden_states=True))  # culprit
    model(torch.ones(1, 4, dtype=torch.long))  # culprit
    torch.save(model, "model.pt")
