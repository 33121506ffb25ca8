"""Ready-made spotters."""

from . import tiny_config
from .spotter import Spotter


def tiny_spotter():
    # The values of the module, and not the module.
    return Spotter(tiny_config.mel_bands, tiny_config.channels, tiny_config.keywords)
