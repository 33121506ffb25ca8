"""A pruning method of the program's own."""

from torch import nn
from torch.nn.utils import prune


class Half(prune.BasePruningMethod):
    PRUNING_TYPE = "unstructured"
    def compute_mask(self, t, default_mask):
        return default_mask
def build():
    fc = nn.Linear(4, 4)
    Half.apply(fc, "weight")  # culprit
    return fc
