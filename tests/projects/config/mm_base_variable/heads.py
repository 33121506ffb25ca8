from mmengine.registry import MODELS
from torch import nn

@MODELS.register_module()
class Cascade(nn.Module):
    def __init__(self, stages):
        super().__init__()
        self.stages = nn.ModuleList(MODELS.build(s) for s in stages)  # culprit

@MODELS.register_module(name=["Cls", "ClsHead"])
class Head(nn.Module):
    def __init__(self, cosine=False):
        super().__init__()
        self.fc = nn.utils.weight_norm(nn.Linear(2, 2)) if cosine else nn.Linear(2, 2)  # culprit
