"""The old optimizer is not used again, so nothing is shared for long."""

import torch
from torch import nn


def main():
    model = nn.Linear(2, 1)
    old = torch.optim.Adam(model.parameters())
    model(torch.ones(2)).backward()
    old.step()
    new = torch.optim.Adam(model.parameters())
    new.load_state_dict(old.state_dict())
    new.step()
