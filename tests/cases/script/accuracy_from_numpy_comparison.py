"""The best score so far is a NumPy scalar."""

import numpy as np
import torch


def evaluate():
    return (np.array([1, 2]) == np.array([1, 3])).mean()  # culprit
def main():
    best = max(0.0, evaluate())  # culprit
    torch.save({"best": best}, "c.pt")  # culprit
    torch.load("c.pt")  # culprit
