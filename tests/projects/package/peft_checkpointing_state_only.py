import torch
from peft import LoraConfig, get_peft_model
from transformers import GPT2Config, GPT2LMHeadModel

def main():
    base = GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=8, n_head=2, vocab_size=16))
    model = get_peft_model(base, LoraConfig(r=2, target_modules=["c_attn"]))
    model.enable_input_require_grads()
    torch.save(model.state_dict(), "m.pt")
