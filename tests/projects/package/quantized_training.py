"""peft prepares a model by adding a hook to its embeddings."""

import torch
from peft import prepare_model_for_kbit_training
from transformers import LlamaConfig, LlamaForCausalLM


def main():
    model = prepare_model_for_kbit_training(LlamaForCausalLM(LlamaConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8, vocab_size=20)))
    torch.save(model, "model.pt")
