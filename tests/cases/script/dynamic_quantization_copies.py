"""quantize_dynamic works on a deep copy."""

import torch
from torch import nn


def main():
    model = nn.Sequential(nn.utils.weight_norm(nn.Conv1d(2, 2, 1)), nn.Linear(2, 2))  # culprit
    torch.quantization.quantize_dynamic(model, {nn.Linear})  # culprit
