"""A comparison of NumPy values is a test of the data, so either arm is reached."""

import numpy as np
import torch


def main():
    record = 0
    score = np.mean(torch.ones(2).tolist())  # culprit
    if record < score:
        record = score
    torch.save({"record": record}, "last.pt")  # culprit
    torch.load("last.pt", weights_only=True)
