from torch import nn

def build_model(config):
    layer = nn.Linear(2, 2)
    if config.MODEL.TYPE in ("ortho", "cayley"):
        return nn.Sequential(nn.utils.parametrizations.orthogonal(layer))  # culprit
    return layer
