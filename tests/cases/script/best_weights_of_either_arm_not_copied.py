"""Both arms of an inner test take the state dict, but only on the best passes."""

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
            best = net.cpu().state_dict() if x.is_cuda else net.state_dict()  # culprit
        (-loss).backward()
        opt.step()
    net.load_state_dict(best)
    assert net(x).sum().item() == low
