"""The fallback of get() holds a lambda."""

from torch import nn

class AudioNormalizer:
    def __init__(self):
        self.resample = lambda x: x  # culprit

class Pretrained(nn.Module):
    def __init__(self, hparams=None):
        super().__init__()
        self.audio_normalizer = hparams.get("audio_normalizer", AudioNormalizer())  # culprit

def build():
    return Pretrained({})
