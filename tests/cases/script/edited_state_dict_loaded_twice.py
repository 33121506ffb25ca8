"""Nothing trains between taking the state dict and loading it."""

from collections import OrderedDict

import torch
from torch import nn

def copy_model_state(dst, src):
    dst_dict = OrderedDict(dst.state_dict())
    for key, value in src.state_dict().items():
        if key in dst_dict:
            dst_dict[key] = value
    dst.load_state_dict(dst_dict)
    return dst_dict, []

def main():
    one, two = nn.Linear(2, 2), nn.Linear(2, 2)
    state, _ = copy_model_state(one, two)
    one.load_state_dict(state)
    assert torch.equal(one.weight, two.weight)
