"""A package's modules register their classes by a decorator."""

from zoo import build_model
def build():
    return build_model(dict(type="Gated", act=lambda t: t))  # culprit
