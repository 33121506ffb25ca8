import torch
from transformers import BertConfig, BertModel

def main():
    model = BertModel(BertConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8, vocab_size=9))  # culprit
    torch.save({"config": model.config, "weights": model.state_dict()}, "b.pt")  # culprit
    torch.load("b.pt")  # culprit
