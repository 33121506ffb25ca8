"""Values that were read from a package's objects are plain."""

import torch
from transformers import BertConfig, BertModel


def main():
    config = BertConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8, vocab_size=20)
    model = BertModel(config)
    state = {"weights": model.state_dict(), "width": config.hidden_size, "act": config.hidden_act, "config": config.to_dict(), "size": model.num_parameters()}
    torch.save(state, "last.pt")
    torch.load("last.pt")
