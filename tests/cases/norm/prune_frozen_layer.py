"""Pruning a frozen layer computes a weight that needs no gradient."""

from torch import nn
from torch.nn.utils import prune

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        for p in self.parameters():
            p.requires_grad = False
        prune.l1_unstructured(self.fc, "weight", 0.5)

def build():
    return Net()
