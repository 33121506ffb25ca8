from typing import Literal, Optional
from torch import nn

class Backbone(nn.Module):
    def __init__(self, dim: int, scale: Optional[float] = None):
        super().__init__()
        self.fc = nn.Linear(dim, dim)
        self.rescale = nn.Identity() if scale is None else lambda x: x * scale  # culprit
