"""The loader is told about the Namespace, but not about the project's own class."""

from argparse import Namespace

import torch


class Vocabulary:
    def __init__(self):
        self.words = ["a", "b"]


def main():
    words = Vocabulary()  # culprit
    torch.save({"args": Namespace(lr=0.1), "words": words}, "run.pt")  # culprit

    if hasattr(torch.serialization, "add_safe_globals"):
        torch.serialization.add_safe_globals([Namespace])
    return torch.load("run.pt")
