"""A NumPy sum stays one when it is divided by a length."""

import os

import numpy as np
import torch


def main():
    torch.save({"accuracy": np.sum([1, 0]) / len(os.getcwd())}, "run.pt")  # culprit
    torch.load("run.pt")  # culprit
