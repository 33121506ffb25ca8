from .registry import MODELS, build_model
from . import gated
