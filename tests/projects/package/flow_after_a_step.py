"""RAFT keeps its correlation volumes, which belong to the graph."""

import copy

import torch
from torchvision.models.optical_flow import raft_small


def main():
    model = raft_small()  # culprit
    frames = torch.rand(2, 1, 3, 128, 128)
    model(frames[0], frames[1], num_flow_updates=1)[-1].mean().backward()  # culprit
    copy.deepcopy(model)
