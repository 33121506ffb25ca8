"""Those of a backbone that learns may not."""

import copy

import torch
from torch import nn
from torchvision.models import resnet18


class Memory(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = resnet18()

    def forward(self, image):
        self.last = self.body.layer1(self.body.conv1(image))  # culprit
        return self.last


def main():
    model = Memory()
    model(torch.randn(2, 3, 32, 32))
    copy.deepcopy(model)
