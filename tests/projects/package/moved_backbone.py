"""A backbone that is moved brings all its tensors along."""

import timm
import torch
import torchaudio


def main():
    net = timm.create_model("test_vit").to("meta")
    net(torch.randn(1, 3, 160, 160, device="meta"))
    torchaudio.transforms.MelScale(8, n_stft=9).to("meta")(torch.randn(9, 4, device="meta"))
