"""The loader also looks for keys that only other checkpoints have."""

import argparse
import glob
import os
import tempfile

import torch
from torch import nn

class CheckpointSaver:
    def __init__(self, model, args, folder):
        self.model, self.args, self.folder = model, args, folder

    def save_checkpoint(self, epoch, metric=None):
        state = {"epoch": epoch, "state_dict": self.model.state_dict()}
        if self.args is not None:
            state["args"] = self.args  # culprit
        if metric is not None:
            state["metric"] = metric
        tmp = os.path.join(self.folder, "tmp.pth.tar")
        torch.save(state, tmp)
        os.replace(tmp, os.path.join(self.folder, "last.pth.tar"))

def checkpoint_metric(path):
    checkpoint = torch.load(path, map_location="cpu")  # culprit
    if "metric" in checkpoint:
        return checkpoint["metric"]
    elif "metrics" in checkpoint and "metric_name" in checkpoint:
        return checkpoint["metrics"][checkpoint["metric_name"]]

def main():
    folder = tempfile.mkdtemp()
    args = argparse.ArgumentParser().parse_args([])
    CheckpointSaver(nn.Linear(2, 2), args, folder).save_checkpoint(0, 1.0)
    for path in glob.glob(folder + "/*"):
        checkpoint_metric(path)
