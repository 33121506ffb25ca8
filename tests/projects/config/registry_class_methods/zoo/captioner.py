from torch import nn
from zoo.common import registry

@registry.register_model("caption")
class Captioner(nn.Module):
    def __init__(self, freeze=False):
        super().__init__()
        self.vit = nn.Linear(2, 2)
        if freeze:
            self.vit.train = lambda mode=True: None  # culprit

    @classmethod
    def from_config(cls, cfg):
        return cls(freeze=cfg.get("freeze_vit", False))  # culprit
