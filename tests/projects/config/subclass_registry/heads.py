import torch
from torch import nn

class Head(nn.Module):
    registry = {}
    def __init_subclass__(cls, name, **kwargs):
        super().__init_subclass__(**kwargs)
        Head.registry[name] = cls

class Pooled(Head, name="pooled"):
    def __init__(self, width, pool="mean"):
        super().__init__()
        self.fc = nn.Linear(width, 1)
        self.pool = torch.mean if pool == "mean" else lambda x: x[:, 0]  # culprit
