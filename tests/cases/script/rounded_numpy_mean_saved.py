"""round() with digits gives a NumPy scalar back."""
import numpy as np
import torch


def main():
    score = round(np.mean([0.5, 0.25]), 3)  # culprit
    torch.save({"score": score}, "run.pt")  # culprit
    torch.load("run.pt")  # culprit
