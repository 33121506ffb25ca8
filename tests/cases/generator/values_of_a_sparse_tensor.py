"""Not every `values()` is a dict's."""

import pickle

import torch
from torch import nn


class Graph(nn.Module):
    def __init__(self, adjacency):
        super().__init__()
        self.edges = adjacency.indices()
        self.strengths = adjacency.values()


def build():
    return Graph(pickle.loads(pickle.dumps(torch.eye(3).to_sparse())))
