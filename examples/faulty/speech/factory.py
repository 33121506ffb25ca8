"""Ready-made spotters."""

from . import tiny_config
from .spotter import Spotter


def tiny_spotter():
    return Spotter(config=tiny_config)
