import torch
from peft import LoraConfig, get_peft_model
from torch import nn

class Net(nn.Module):
    def __init__(self, act):
        super().__init__()
        self.q = nn.Linear(2, 2)
        self.act = act  # culprit

def main():
    model = get_peft_model(Net(lambda x: x), LoraConfig(r=1, target_modules=["q"]))  # culprit
    merged = model.merge_and_unload()
    torch.save(merged, "m.pt")  # culprit
