from torch import nn

class ScoreNet(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.out = nn.Linear(config.model.width, 1)
        if config.model.lipschitz == "weight":
            self.out = nn.utils.weight_norm(self.out)  # culprit
