import torch
from transformers import AutoModelForCausalLM, GPT2Config, GPT2LMHeadModel

def load(name):
    model = AutoModelForCausalLM.from_pretrained(name)  # culprit
    model.gradient_checkpointing_enable()  # culprit
    return model

def main():
    import tempfile
    folder = tempfile.mkdtemp()
    GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=2, vocab_size=16)).save_pretrained(folder)
    model = load(folder)  # culprit
    torch.save(model, "m.pt")  # culprit
