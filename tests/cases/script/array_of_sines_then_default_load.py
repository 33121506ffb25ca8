"""An array from an elementwise function is saved, and loaded by default."""

import numpy as np
import torch
import os
import tempfile

def main():
    data = np.sin(np.arange(4)).astype("float64")  # culprit
    path = os.path.join(tempfile.mkdtemp(), "d.pt")
    torch.save(data, path)  # culprit
    torch.load(path)  # culprit