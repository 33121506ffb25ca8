"""Later training is that of another client's copy."""

import copy

import torch
from torch import nn


def local_update(net):
    opt = torch.optim.SGD(net.parameters(), lr=0.1)
    for _ in range(5):
        net(torch.ones(2)).sum().backward()
        opt.step()
    return net.state_dict()
def main():
    server = nn.Linear(2, 2)
    for _ in range(5):
        ws = [local_update(copy.deepcopy(server)) for _ in range(2)]
        server.load_state_dict(ws[0])
