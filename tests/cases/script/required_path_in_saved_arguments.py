"""`vars` of the arguments still holds the path that `type=Path` made."""

import argparse
from pathlib import Path

import torch


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)  # culprit
    arguments = parser.parse_args(["runs"])
    torch.save({"arguments": vars(arguments)}, "run.pt")  # culprit
    torch.load("run.pt")  # culprit
