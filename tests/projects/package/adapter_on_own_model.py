"""peft wraps a model of the project, which holds a lambda."""

import torch
from peft import LoraConfig, get_peft_model
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(2, 2)
        self.squash = lambda x: x.tanh()  # culprit


def main():
    model = get_peft_model(Net(), LoraConfig(r=2, target_modules=["linear"]))
    torch.save(model, "adapted.pt")
