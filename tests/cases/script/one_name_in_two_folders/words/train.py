import torch


def run():
    torch.save(torch.nn.Linear(2, 2).state_dict(), "model.pt")
