"""The same volumes are harmless if no gradient was asked for."""

import copy

import torch
from torchvision.models.optical_flow import raft_small


def main():
    model = raft_small()
    frames = torch.rand(2, 1, 3, 128, 128)
    with torch.no_grad():
        model(frames[0], frames[1], num_flow_updates=1)
    copy.deepcopy(model)
