"""A rate that NumPy computes is put into each group of the optimizer."""

import numpy as np
import torch
from torch import nn


def main():
    optimizer = torch.optim.SGD(nn.Linear(2, 2).parameters(), lr=0.1)
    for group in optimizer.param_groups:
        group["lr"] = 0.1 * np.cos(0.5)  # culprit
    torch.save({"optimizer": optimizer.state_dict()}, "run.pt")  # culprit
    optimizer.load_state_dict(torch.load("run.pt")["optimizer"])
