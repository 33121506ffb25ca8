import torch


def run():
    return torch.load("model.pt")
