"""ConcatDataset uses up the generator that it is given."""

import pickle

import torch
from torch.utils.data import ConcatDataset, TensorDataset


def main():
    pickle.dumps(ConcatDataset(TensorDataset(torch.ones(size)) for size in (2, 3)))
