import copy
import hydra
from torch import nn

class Mlp(nn.Module):
    def __init__(self, wrap=None):
        super().__init__()
        self.fc = nn.Linear(2, 2)
        if wrap:
            self.fc = wrap(self.fc)  # culprit

class Agent:
    def __init__(self, actor, critic):
        self.actor = hydra.utils.instantiate(actor)
        self.critic = hydra.utils.instantiate(critic)  # culprit
        self.target = copy.deepcopy(self.critic)  # culprit
