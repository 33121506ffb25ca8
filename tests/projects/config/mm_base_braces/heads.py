from mmengine.registry import MODELS
from torch import nn

@MODELS.register_module()
class Head(nn.Module):
    def __init__(self, cosine=False):
        super().__init__()
        self.fc = nn.utils.weight_norm(nn.Linear(2, 2)) if cosine else nn.Linear(2, 2)  # culprit
