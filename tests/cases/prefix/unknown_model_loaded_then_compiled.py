"""A configuration names the class. It resumes bare, and is saved compiled."""

import json

import torch
from torch import nn


def train(options):
    model = getattr(nn, options["kind"])(2, 2)
    if options["resume"]:
        model.load_state_dict(torch.load(options["resume"])["weights"])  # culprit
    model = torch.compile(model, backend="eager")
    torch.save({"weights": model.state_dict()}, f"epoch{options['epochs']}.pt")


def main():
    train(json.loads('{"kind": "Linear", "epochs": 1, "resume": ""}'))
    train(json.loads('{"kind": "Linear", "epochs": 2, "resume": "epoch1.pt"}'))
