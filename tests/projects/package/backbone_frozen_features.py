"""Features of a frozen backbone may be kept."""

import copy

import torch
from torch import nn
from torchvision.models import resnet18


class Memory(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(*list(resnet18().children())[:-1])
        for parameter in self.body.parameters():
            parameter.requires_grad = False

    def forward(self, image):
        self.last = self.body(image)
        return self.last


def main():
    model = Memory()
    model(torch.randn(2, 3, 32, 32))
    copy.deepcopy(model)
