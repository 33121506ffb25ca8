"""A tuple of states is detached through tree_map."""
import torch
from torch import nn


from torch.utils._pytree import tree_map


class Cell(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)

    def forward(self, x):
        self.state = tree_map(torch.Tensor.detach, (self.fc(x), self.fc(x)))
        return x


def build():
    cell = Cell()
    cell(torch.ones(2))
    return cell
