"""The hooks come only after the model was saved, and copying bears them."""

import copy

import torch
from transformers import BertConfig, BertModel


def main():
    model = BertModel(BertConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8, vocab_size=20))
    model(torch.ones(1, 4, dtype=torch.long), output_hidden_states=False)
    torch.save(model, "model.pt")
    model(torch.ones(1, 4, dtype=torch.long), output_hidden_states=True)
    copy.deepcopy(model)
