"""Other weights are loaded over the backup."""

import torch
from torch import nn


def main():
    net, ema, x = nn.Linear(2, 1), nn.Linear(2, 1), torch.ones(2)
    before, backup = net(x).item(), net.state_dict()  # culprit
    net.load_state_dict(ema.state_dict())
    net.load_state_dict(backup)  # culprit
    assert net(x).item() == before
