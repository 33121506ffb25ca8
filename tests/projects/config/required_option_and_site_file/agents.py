import copy
from torch import nn

def mlp(net):
    layers = [nn.Linear(2, net.width), nn.Linear(net.width, 1)]
    if net.normalize:
        layers = [nn.utils.weight_norm(layer) for layer in layers]
    return nn.Sequential(*layers)

class Agent:
    def __init__(self, cfg):
        self.q = mlp(cfg.net)
        self.gamma = cfg.gamma
        self.target = copy.deepcopy(self.q)
