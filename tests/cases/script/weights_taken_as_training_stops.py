"""Each state dict is taken after the last step, so nothing changes it."""

import torch


def step(model, optimizer):
    loss = model(torch.ones(2)).square().sum()
    loss.backward()
    optimizer.step()
    return loss.item()


def until_good(model, optimizer):
    for _ in range(100):
        if step(model, optimizer) < 1e9:
            good = model.state_dict()
            break
    torch.save(good, "good.pt")


def to_the_end(model, optimizer, epochs):
    for epoch in range(epochs):
        step(model, optimizer)
        if epoch == epochs - 1:
            last = model.state_dict()
    torch.save(last, "last.pt")


def main():
    model = torch.nn.Linear(2, 2)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    until_good(model, optimizer)
    assert torch.equal(torch.load("good.pt")["weight"], model.weight)
    to_the_end(model, optimizer, 50)
    assert torch.equal(torch.load("last.pt")["weight"], model.weight)
