import torch
from transformers import AutoConfig, AutoModel

def main():
    config = AutoConfig.for_model("hubert", hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8)
    model = AutoModel.from_config(config)  # culprit
    torch.save(model, "m.pt")  # culprit
