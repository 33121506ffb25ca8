"""The trainer saves any model without its wrapper, and resumes into a wrapped one."""

import operator
import os

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)

    def forward(self, x):
        return self.layer(x)


class Trainer:
    def __init__(self, model, resume=None):
        self.model = model
        if resume is not None:
            self.model.load_state_dict(torch.load(resume)["weights"])  # culprit

    def save(self, path):
        if isinstance(self.model, nn.DataParallel):
            weights = self.model.module.state_dict()
        else:
            weights = self.model.state_dict()
        torch.save({"weights": weights}, path)


def make_trainer(resume):
    return Trainer(nn.DataParallel(Net()), resume)


def main():
    os.environ["RUN"] = "last.pt"
    operator.methodcaller("save", os.environ["RUN"])(make_trainer(None))
    make_trainer(os.environ["RUN"])
