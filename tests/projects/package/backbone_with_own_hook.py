"""The project's hook on a layer of timm keeps a tensor of the graph."""

import copy

import timm
import torch
from torch import nn


class Probe(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = timm.create_model("resnet10t")
        self.body.layer2.register_forward_hook(self.keep)

    def keep(self, layer, inputs, output):
        self.tap = output  # culprit

    def forward(self, image):
        return self.body(image)


def main():
    model = Probe()
    model(torch.randn(2, 3, 32, 32))
    copy.deepcopy(model)
