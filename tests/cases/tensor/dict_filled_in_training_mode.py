"""A dict that is filled in training mode decides whether a loss is kept."""

import torch
from torch import nn

class Router(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate = nn.Linear(4, 2)

    def process(self, logits, training):
        loss_dict = {}
        if training:
            loss_dict["router_logits"] = logits
        return logits.softmax(-1), loss_dict

    def forward(self, x):
        return self.process(self.gate(x), self.training)

class MoE(nn.Module):
    def __init__(self):
        super().__init__()
        self.routing = Router()

    def forward(self, x):
        weights, loss_dict = self.routing(x)
        if self.training and loss_dict:
            self.aux_loss = loss_dict["router_logits"].pow(2).mean()  # culprit
        return weights

def build():
    model = MoE()
    model(torch.ones(1, 4))
    return model
