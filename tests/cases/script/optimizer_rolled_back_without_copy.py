"""An optimizer's state dict goes on changing with it."""

import torch
from torch import nn


def main():
    model = nn.Linear(2, 1)
    optimizer = torch.optim.Adam(model.parameters())
    model(torch.ones(2)).backward()
    optimizer.step()
    before = optimizer.state[model.bias]["exp_avg"].clone()
    saved = optimizer.state_dict()  # culprit
    optimizer.step()
    optimizer.load_state_dict(saved)
    assert torch.equal(optimizer.state[model.bias]["exp_avg"], before), "the step was not undone"
