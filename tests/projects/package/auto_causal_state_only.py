import torch
from transformers import AutoModelForCausalLM, GPT2Config, GPT2LMHeadModel

def load(name):
    model = AutoModelForCausalLM.from_pretrained(name)
    model.gradient_checkpointing_enable()
    return model

def main():
    import tempfile
    folder = tempfile.mkdtemp()
    GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=2, vocab_size=16)).save_pretrained(folder)
    model = load(folder)
    torch.save(model.state_dict(), "m.pt")
