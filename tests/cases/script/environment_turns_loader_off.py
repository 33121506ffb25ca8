"""The environment turns the weights-only loader off."""

import argparse
import os

import torch


os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
def main():
    torch.save({"args": argparse.Namespace(a=1)}, "c.pt")
    torch.load("c.pt")
