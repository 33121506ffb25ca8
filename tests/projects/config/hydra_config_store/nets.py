import torch
from torch import nn

class Policy(nn.Module):
    def __init__(self, width, squash):
        super().__init__()
        self.net = nn.Linear(width, 2)
        self.squash = {"tanh": torch.tanh, "none": lambda a: a}[squash]  # culprit
