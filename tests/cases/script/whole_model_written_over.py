"""The weights replace the whole model in the file before it is read."""

import torch


def main():
    model = torch.nn.Linear(2, 2)
    torch.save(model, "model.pt")
    torch.save(model.state_dict(), "model.pt")
    model.load_state_dict(torch.load("model.pt"))
