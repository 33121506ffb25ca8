"""The folder to load from has another default, and is pointed at the saved file."""

import argparse
import os

import torch


def options(words):
    parser = argparse.ArgumentParser()
    parser.add_argument("--save-dir", default="runs")
    parser.add_argument("--load-dir", default="released")
    return parser.parse_args(words)


def main():
    args = options(["--load-dir", "runs"])
    os.makedirs(args.save_dir)
    policy = torch.nn.Linear(2, 2)  # culprit
    torch.save([policy, 0], os.path.join(args.save_dir, "policy.pt"))  # culprit
    return torch.load(os.path.join(args.load_dir, "policy.pt"))
