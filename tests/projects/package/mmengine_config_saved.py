import numpy as np
import torch
from mmengine.config import Config


def main():
    cfg = Config(dict(lr=0.1))  # culprit
    torch.save({"meta": {"cfg": cfg}, "state_dict": {}}, "e.pth")  # culprit
    torch.load("e.pth")  # culprit
