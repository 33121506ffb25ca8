from torch import nn


from .registry import MODELS
@MODELS.register()
class Gated(nn.Module):
    def __init__(self, act=None):
        super().__init__()
        self.act = act  # culprit
