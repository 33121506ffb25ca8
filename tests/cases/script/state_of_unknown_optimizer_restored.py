"""An optimizer's state dict is no snapshot of the weights."""

import torch
from torch import nn

class Resetting:
    def __init__(self, optimizer):
        self.optimizer = optimizer
        self.initial_state = optimizer.state_dict()

    def load_state_dict(self, state):
        self.optimizer.load_state_dict(state)

    def reset(self):
        self.optimizer.load_state_dict(self.initial_state)

def build():
    net = nn.Linear(2, 2)
    wrapper = Resetting(getattr(torch.optim, "adam".title())(net.parameters()))
    for _ in range(3):
        net(torch.ones(1, 2)).sum().backward()
        wrapper.optimizer.step()
    wrapper.reset()
    assert wrapper.initial_state["state"] == {} and not wrapper.optimizer.state
    return net
