"""A subclass of Metric gives a lambda to add_state, which keeps it."""

import pickle

import torch
from torchmetrics import Metric


class Peak(Metric):
    def __init__(self):
        super().__init__()
        self.add_state("peak", torch.zeros(()), dist_reduce_fx=lambda x: x.amax(0))  # culprit

    def update(self, value):
        self.peak = torch.maximum(self.peak, value)

    def compute(self):
        return self.peak


def main():
    pickle.dumps(Peak())
