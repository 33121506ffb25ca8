"""The path to resume from is an option whose default is the empty string."""

import argparse

import torch


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--resume", default="")
    args = parser.parse_args(["--resume", "snapshot.pt"])
    model = torch.nn.Linear(2, 2)  # culprit
    torch.save(model, "snapshot.pt")  # culprit
    if args.resume:
        torch.load(args.resume).train()
