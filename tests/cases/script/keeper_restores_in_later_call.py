"""One method both takes the weights and, epochs later, puts them back."""

import torch


class Patience:
    def __init__(self, model):
        self.model = model
        self.lowest = float("inf")
        self.weights = None

    def after_epoch(self, loss):
        if loss < self.lowest:
            self.lowest = loss
            self.weights = self.model.state_dict()  # culprit
        else:
            self.model.load_state_dict(self.weights)


def main():
    model = torch.nn.Linear(2, 2)
    first = model.weight.detach().clone()
    events = {"epoch": Patience(model)}
    for name, loss in zip(["epoch"] * 2, torch.tensor([1.0, 2.0]).tolist()):
        getattr(events[name], "after_" + name)(loss)
        if loss < 2:
            torch.nn.init.zeros_(model.weight)
    assert torch.equal(model.weight, first), "the best weights were not restored"
