"""Puts back what an object's own code changes while it is being looked at.

def __getstate__(self):
    del self.__dict__["lock"]   # the author meant to delete it from a copy
    return self.__dict__
"""

from __future__ import annotations

import collections
import contextlib
import operator
import types
from typing import Any

from ._looking import Failure, attempt, is_a, is_sealed, is_tensor, own_dict, slots_of
from ._pytorch import is_ordinary

SHARED = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType)
PLAIN = (str, bytes, int, float, type(None))
# An OrderedDict keeps its order apart from the dictionary, so it must be changed as what it is.
CONTAINERS = (collections.OrderedDict, dict, list, set, collections.deque, tuple)
UNSET = object()


def content(container: Any, kind: Any) -> list[Any]:
    """Of a dictionary, each key followed by its value."""
    if issubclass(kind, dict):
        return [part for pair in list(kind.items(container)) for part in pair]
    return list(kind.__iter__(container))


def refill(container: Any, kind: Any, parts: list[Any]) -> None:
    kind.clear(container)
    if issubclass(kind, dict):
        for key, value in zip(parts[::2], parts[1::2]):
            kind.__setitem__(container, key, value)
    else:
        (set.update if kind is set else kind.extend)(container, parts)


def read_slot(slot: Any, value: object) -> object:
    try:
        return attempt(slot.__get__, value)
    except Failure:
        return UNSET


class KeptTensor:
    """`self.cpu()` and `self.half()` give a parameter other data, and leave the old as it was."""

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor
        self.data = tensor.data
        self.grad = tensor.grad
        self.requires_grad = tensor.requires_grad

    def restore(self) -> None:
        tensor = self.tensor
        if tensor.data_ptr() != self.data.data_ptr():
            tensor.data = self.data
        if tensor.requires_grad != self.requires_grad:
            tensor.requires_grad = self.requires_grad
        if tensor.grad is not self.grad:
            tensor.grad = self.grad


class Keeper:
    def __init__(self) -> None:
        self.seen: dict[int, object] = {}
        self.containers: list[tuple[Any, type, list[Any]]] = []
        self.slots: list[tuple[Any, object, object]] = []
        self.tensors: list[KeptTensor] = []

    def remember(self, root: object) -> None:
        """Note the attributes and items of all that `root` holds. Only references are kept."""
        waiting = [root]
        while waiting:
            value = waiting.pop()
            if id(value) in self.seen or is_a(value, SHARED + PLAIN) or is_sealed(value):
                continue
            self.seen[id(value)] = value
            kind = next((kind for kind in CONTAINERS if is_a(value, kind)), None)
            if kind:
                parts = content(value, kind)
                self.containers.append((value, kind, parts))
                waiting += parts
            if is_tensor(value):
                waiting.append(self.remember_tensor(value))
            if type(value) is not kind:
                waiting.append(own_dict(value))
                for slot in slots_of(value).values():
                    waiting.append(read_slot(slot, value))
                    self.slots.append((slot, value, waiting[-1]))

    def remember_tensor(self, tensor: Any) -> object:
        """Returns its gradient, if it has one."""
        if not is_ordinary(tensor) or not tensor.is_leaf:
            return None
        self.tensors.append(KeptTensor(tensor))
        return tensor.grad

    def restore(self) -> None:
        # A gradient must have its old type again before its tensor takes it.
        for kept in reversed(self.tensors):
            with contextlib.suppress(Failure):
                attempt(kept.restore)
        for container, kind, parts in self.containers:
            now = content(container, kind)
            if len(now) != len(parts) or not all(map(operator.is_, now, parts)):
                with contextlib.suppress(Failure):
                    attempt(refill, container, kind, parts)
        for slot, value, held in self.slots:
            if read_slot(slot, value) is held:
                continue
            with contextlib.suppress(Failure):
                if held is UNSET:
                    attempt(slot.__delete__, value)
                else:
                    attempt(slot.__set__, value, held)
