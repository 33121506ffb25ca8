import torch
from torch import nn

def gate_for(name):
    if name == "hard":
        return lambda x: x.clamp(0, 1)  # culprit
    return torch.sigmoid

class Mixer(nn.Module):
    def __init__(self, width, gate):
        super().__init__()
        self.proj = nn.Linear(width, width)
        self.gate = gate_for(gate)  # culprit
