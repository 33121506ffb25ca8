"""torchvision's registry picks the model, and its blocks keep no function."""

import torch
from functools import partial
from torchvision.models import get_model


def main():
    net = get_model("resnet18", norm_layer=partial(torch.nn.GroupNorm, 2))
    torch.save(net, "net.pt")
