"""Only the numbers of an output are put on a queue."""

import torch
from torch import nn
import torch.multiprocessing as mp

def main():
    q = mp.SimpleQueue()
    y = nn.Linear(4, 4)(torch.ones(4))
    q.put(y.tolist())