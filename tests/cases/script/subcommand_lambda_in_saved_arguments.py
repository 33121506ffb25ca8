"""set_defaults puts a lambda among the arguments that are saved."""

import torch
import io
import argparse

def train(args):
    pass
def main():
    p = argparse.ArgumentParser()
    p.set_defaults(func=lambda a: train(a))  # culprit
    args = p.parse_args([])
    torch.save({"args": vars(args)}, io.BytesIO())  # culprit