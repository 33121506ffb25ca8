"""Without a size, NumPy's draws are plain numbers."""
import numpy as np
import torch


def main():
    state = {"rate": np.random.uniform(0.1, 0.2), "seed": np.random.randint(9), "n": np.ndim([1])}
    torch.save(state, "run.pt")
    torch.load("run.pt")
