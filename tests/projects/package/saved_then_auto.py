import torch
from transformers import AutoModel, BertConfig, BertModel, HubertConfig, HubertModel

def main():
    sizes = dict(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8)
    HubertModel(HubertConfig(**sizes)).save_pretrained("encoder")  # culprit
    encoder = AutoModel.from_pretrained("encoder")  # culprit
    torch.save(encoder, "e.pt")  # culprit
