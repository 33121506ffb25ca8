"""A deep copy of an optimizer's state stays as it was."""

import copy

import torch
from torch import nn


def main():
    model = nn.Linear(2, 1)
    optimizer = torch.optim.Adam(model.parameters())
    model(torch.ones(2)).backward()
    optimizer.step()
    before = optimizer.state[model.bias]["exp_avg"].clone()
    saved = copy.deepcopy(optimizer.state_dict())
    optimizer.step()
    optimizer.load_state_dict(saved)
    assert torch.equal(optimizer.state[model.bias]["exp_avg"], before), "the step was not undone"
