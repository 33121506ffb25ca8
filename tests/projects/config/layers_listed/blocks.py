import torch
from torch import nn

class Conv(nn.Module):
    def __init__(self, a, b, act="silu"):
        super().__init__()
        self.conv = nn.Conv2d(a, b, 1)
        self.act = nn.SiLU() if act == "silu" else (lambda x: x)  # culprit
