"""Both arms of a test take the state dict, so each pass saves its own."""

import io

import torch
from torch import nn


def weights_of(net):
    return net.module.state_dict() if hasattr(net, "module") else net.state_dict()


def train(net, device, epochs):
    opt = torch.optim.SGD(net.parameters(), lr=0.1)
    decay = torch.optim.lr_scheduler.StepLR(opt, 2)
    for epoch in range(epochs):
        for _ in range(epoch + 1):
            net(torch.ones(1, 2)).sum().backward()
            opt.step()
        state = net.cpu().state_dict() if device.type == "cuda" else net.state_dict()
        decay.step()
        file = io.BytesIO()
        torch.save({"model": state, "again": weights_of(net)}, file)
        file.seek(0)
        assert torch.equal(torch.load(file)["model"]["bias"], net.bias)


def main():
    train(nn.Linear(2, 1), torch.device("cuda" if torch.cuda.is_available() else "cpu"), 5)
