"""`.numpy()` gives an array, whatever it is called on."""
import torch


def keep(scores):
    torch.save({"scores": scores.cpu().numpy()}, "scores.pt")  # culprit


def main():
    keep(eval("torch.ones(2)"))
    torch.load("scores.pt")  # culprit
