"""Saver and loader take the wrapper off, and the model inside it is compiled."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2)

    def forward(self, x):
        return self.layer(x)


def save(model, path):
    bare = model.module if hasattr(model, "module") else model
    torch.save({"weights": bare.state_dict()}, path)


def resume(path):
    model = nn.DataParallel(torch.compile(Net(), backend="eager"))
    model.module.load_state_dict(torch.load(path)["weights"])


def main():
    model = nn.DataParallel(torch.compile(Net(), backend="eager"))
    eval("save")(model, "last.pt")
    resume("last.pt")
