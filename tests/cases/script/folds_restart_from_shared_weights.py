"""Every fold should start from the same weights, but goes on from those of the last."""

import torch


def main():
    model = torch.nn.Linear(2, 2)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    first = model.bias.detach().clone()
    start = model.state_dict()  # culprit
    for fold in torch.rand(3, 2):
        model.load_state_dict(start)
        assert torch.equal(model.bias, first), "the fold does not start afresh"
        model(fold).sum().backward()
        optimizer.step()
