"""An output is put on a queue between processes."""

import torch
from torch import nn
import torch.multiprocessing as mp

def main():
    q = mp.SimpleQueue()
    y = nn.Linear(4, 4)(torch.ones(4))  # culprit
    q.put(y)  # culprit