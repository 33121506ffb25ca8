"""The weights are changed by hand after the snapshot."""

import torch
from torch import nn


def main():
    net, x = nn.Linear(2, 1), torch.ones(1, 2)
    before, first = net.state_dict(), net(x).item()  # culprit
    with torch.no_grad():
        for p in net.parameters():
            p.add_(1.0)  # culprit
    net.load_state_dict(before)  # culprit
    assert net(x).item() == first
