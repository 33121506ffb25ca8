"""Finds what keeps a live object from being deep-copied, pickled, sent to a worker or loaded.

    >>> import pickleproof
    >>> pickleproof.why(model, "deepcopy")

To find the same faults in source code, before it runs, use the `pickleproof` command.
"""

from __future__ import annotations

from typing import Literal, get_args

from ._culprits import Culprit, Culprits
from ._looking import is_model
from ._walk import Walk

__all__ = ["Culprit", "Culprits", "Operation", "why"]

Operation = Literal["deepcopy", "pickle", "send", "load"]


def why(value: object, operation: Operation = "pickle", *, name: str | None = None) -> Culprits:
    """Every part of `value` at which the operation fails. The list is empty if it works.

    The operations are:
        "deepcopy"  `copy.deepcopy`
        "pickle"    `torch.save`, then `torch.load` with `weights_only=False`
        "send"      passing it to a spawned process or `DataLoader` worker
        "load"      `torch.save`, then `torch.load` with `weights_only=True`

    Paths start with `name`: by default "model" for a `torch.nn.Module`, and otherwise "value".

    No weights are copied. The object's own `__getstate__`, `__reduce__`, `__deepcopy__` and
    `__setstate__` are run, as they decide the answer; attributes that they change are put back.
    """
    if operation not in get_args(Operation):
        choices = ", ".join(map(repr, get_args(Operation)))
        raise ValueError(f"the operation must be one of {choices}, not {operation!r}")
    name = name or ("model" if is_model(value) else "value")
    return Culprits(Walk(operation).run(value, name), name, operation)
