"""ParameterDict and ParameterList wrap a computed tensor in a new parameter."""

import torch
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.a = nn.ParameterDict({})
        self.b = nn.ParameterList()
        parts = [nn.Parameter(torch.zeros(2, 2)) for _ in range(2)]
        self.a["default"] = torch.stack(parts)
        self.b.append(torch.stack(parts))

def build():
    return Net()
