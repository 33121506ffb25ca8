"""Arithmetic on metrics keeps one of PyTorch's functions, which can be saved."""

import pickle

from torchmetrics import MeanAbsoluteError, MeanSquaredError


def main():
    pickle.dumps(MeanAbsoluteError() + MeanSquaredError())
