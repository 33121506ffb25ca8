"""A cache around a class takes the name of the class."""

import functools

from torch import nn

class Resample(nn.Module):
    def __init__(self, orig, new):
        super().__init__()

class AudioNormalizer:
    def __init__(self):
        self._cached_resample = functools.lru_cache(maxsize=12)(Resample)  # culprit

class Pretrained(nn.Module):
    def __init__(self, hparams=None):
        super().__init__()
        self.audio_normalizer = AudioNormalizer()  # culprit

def build():
    return Pretrained({})
