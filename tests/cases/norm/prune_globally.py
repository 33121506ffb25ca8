"""global_unstructured prunes each layer of a list, and the model is then copied."""

from torch import nn
from torch.nn.utils import prune


def build():
    model = nn.Sequential(nn.Linear(4, 4), nn.ReLU(), nn.Linear(4, 2))
    targets = [(layer, "weight") for layer in model.modules() if isinstance(layer, nn.Linear)]
    prune.global_unstructured(targets, prune.L1Unstructured, amount=0.5)  # culprit
    return model
