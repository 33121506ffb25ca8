from torch import nn

class Tracker(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.fc = nn.Linear(cfg.width, 4)
        self.log = open(cfg.log_to, "a") if cfg.log_to else None  # culprit
