from torch import nn

class Pose(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        extra = cfg["MODEL"]["EXTRA"]
        if extra["FUSE"] == "SUM":
            self.fuse = lambda xs: sum(xs)  # culprit

def get_net(cfg):
    return Pose(cfg)  # culprit
