"""Each entry of the state dict is replaced by a copy."""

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
            best = net.state_dict()
            for k in best:
                best[k] = best[k].clone()
        (-loss).backward()
        opt.step()
    net.load_state_dict(best)
    assert net(x).sum().item() == low
