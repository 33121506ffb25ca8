"""detach() and cpu() copy nothing on the CPU."""

import math

import torch
from torch import nn


def main():
    net, x = nn.Linear(2, 1), torch.ones(1, 2)
    opt, low = torch.optim.SGD(net.parameters(), lr=0.1), math.inf
    for _ in range(5):
        loss = net(x).sum()
        if loss.item() < low:
            low = loss.item()
            best = {k: v.detach().cpu() for k, v in net.state_dict().items()}  # culprit
        (-loss).backward()
        opt.step()
    net.load_state_dict(best)  # culprit
    assert net(x).sum().item() == low
