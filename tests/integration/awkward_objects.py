"""Objects that take the rarer ways through copying and pickling, for ask_why.py."""

import argparse
import collections
import copy
import dataclasses
import enum
import functools
import pathlib
import threading

import numpy as np
import torch
from torch import nn


class Box:
    def __init__(self, **fields):
        self.__dict__.update(fields)


class Slotted:
    __slots__ = ("first", "second")

    def __init__(self, first):
        self.first = first


class Colour(enum.Enum):
    RED = 1


@dataclasses.dataclass(frozen=True)
class Frozen:
    value: object


Pair = collections.namedtuple("Pair", "left right")


class NeedsArguments:
    def __new__(cls, size):
        return super().__new__(cls)


class TwoPartError(Exception):
    def __init__(self, first, second):
        super().__init__(first)


class WrongState(Box):
    def __setstate__(self, state):
        self.size = state["length"]


class ReadsWeights(nn.Linear):
    def __setstate__(self, state):
        super().__setstate__(state)
        self.total = self.weight.sum().item()


class DropsLock(Box):
    def __getstate__(self):
        return {name: value for name, value in vars(self).items() if name != "lock"}


class CopiesSome(nn.Module):
    def __init__(self, kept, copied):
        super().__init__()
        self.layer, self.kept, self.copied = nn.Linear(2, 2), kept, copied

    def __deepcopy__(self, memo):
        twin = CopiesSome(self.kept, copy.deepcopy(self.copied, memo))
        twin.load_state_dict(copy.deepcopy(self.state_dict()))
        return twin


class CopiesDict(Box):
    def __deepcopy__(self, memo):
        return CopiesDict(**copy.deepcopy(vars(self), memo))


class GivesNone(dict):
    __getattr__ = dict.get


class Hashed(Box):
    def __hash__(self):
        return hash(self.name)


class Tagged(torch.Tensor):
    pass


class ScaledParameter(nn.Parameter):
    def __new__(cls, data):
        return super().__new__(cls, data)


class Closed(torch.Tensor):
    @classmethod
    def __torch_function__(cls, function, types, args=(), kwargs=None):
        return NotImplemented


class SavesAsHalf(nn.Linear):
    def __getstate__(self):
        self.half().requires_grad_(False)
        return vars(self)


def local_array():
    class Local(np.ndarray):
        pass

    return np.ones(2).view(Local)


def with_gradients(layer):
    layer(torch.ones(2)).sum().backward()
    return layer


class Items(list):
    pass


def in_own_set():
    node = Hashed(name="a")
    node.friends = {node}
    return node


def nested(depth, wrap):
    value = None
    for _ in range(depth):
        value = wrap(value)
    return value


def holding(tensor, **fields):
    vars(tensor).update(fields)
    return tensor


def with_graph_in_gradient():
    leaf = torch.ones(2, requires_grad=True)
    (leaf * leaf).sum().backward(create_graph=True)
    return leaf


def two_types():
    tensor = torch.ones(2)
    return [tensor, tensor.view(torch.int32)]


def non_leaf():
    return torch.ones(2, requires_grad=True) * 2


def trained_optimizer():
    layer = nn.Linear(2, 2)
    optimizer = torch.optim.Adam(layer.parameters())
    layer(torch.ones(2)).sum().backward()
    optimizer.step()
    return optimizer


BUILDERS = {
    "slots": lambda: Slotted(threading.Lock()),
    "harmless slots": lambda: Slotted(1),
    "enum": lambda: Colour.RED,
    "frozen": lambda: Frozen(lambda: 0),
    "named tuple": lambda: Pair(1, (x for x in "a")),
    "new needs arguments": lambda: Box(part=NeedsArguments(1)),
    "exception": lambda: Box(error=TwoPartError(1, 2)),
    "wrong state": lambda: [WrongState(size=1)],
    "state reads weights": lambda: ReadsWeights(2, 2),
    "drops its lock": lambda: DropsLock(lock=threading.Lock(), size=1),
    "drops one of two": lambda: DropsLock(lock=threading.Lock(), other=threading.Lock()),
    "copier keeps": lambda: CopiesSome(threading.Lock(), [1]),
    "copier copies": lambda: CopiesSome(threading.Lock(), [non_leaf(), 1, copy]),
    "copier of dict": lambda: CopiesDict(first=copy, fine=torch.ones(1), second=[non_leaf()]),
    "getattr gives none": lambda: GivesNone(a=1),
    "hash in a cycle": in_own_set,
    "set": lambda: {"a": {1, copy}},
    "odd keys": lambda: {Colour.RED: copy, (1, "a"): copy, copy: 1},
    "partial": lambda: functools.partial(print, copy, file=threading.Lock()),
    "default factory": lambda: collections.defaultdict(lambda: 0, a=copy),
    "deque": lambda: collections.deque([1, copy]),
    "list subclass": lambda: Items([1]),
    "namespace": lambda: {"args": argparse.Namespace(folder=pathlib.Path("a"), rate=0.1)},
    "bytes": lambda: [b"a", bytearray(b"a")],
    "empty bytes": lambda: [b""],
    "huge number": lambda: [1 << 4000],
    "array": lambda: [np.ones(3), np.float32(1), np.ones(0), np.ma.ones(2)],
    "array of objects": lambda: np.array([copy, 1], dtype=object),
    "tensor subclass": lambda: torch.ones(2).as_subclass(Tagged),
    "closed subclass": lambda: [torch.Tensor._make_subclass(Closed, torch.ones(2))],
    "saves as half": lambda: with_gradients(SavesAsHalf(2, 2)),
    "local array class": local_array,
    "parameter subclass": lambda: ScaledParameter(torch.ones(2)),
    "tensor with attribute": lambda: holding(torch.ones(2), source=copy),
    "parameter with attribute": lambda: holding(nn.Parameter(torch.ones(2)), source=copy),
    "graph in gradient": with_graph_in_gradient,
    "two types": two_types,
    "sparse": lambda: torch.eye(2).to_sparse(),
    "quantized": lambda: torch.quantize_per_tensor(torch.ones(2), 0.1, 0, torch.qint8),
    "nested tensor": lambda: torch.nested.nested_tensor([torch.ones(1), torch.ones(2)]),
    "mkldnn": lambda: torch.ones(2).to_mkldnn(),
    "meta": lambda: nn.Linear(2, 2, device="meta").state_dict(),
    "optimizer": trained_optimizer,
    "optimizer state": lambda: trained_optimizer().state_dict(),
    "recurrent": lambda: nn.LSTM(2, 2),
    "transformer": lambda: nn.Transformer(4, 2, 1, 1, 4),
    "graph module": lambda: torch.fx.symbolic_trace(nn.Sequential(nn.Linear(2, 2))),
    "containers": lambda: nn.ModuleDict(
        {"a-b": nn.ModuleList([nn.ReLU(), holding(nn.ReLU(), **{"odd name": copy})])}
    ),
    "deep enough": lambda: nested(200, lambda inner: [inner]),
    "too deep for deepcopy": lambda: nested(300, lambda inner: Box(next=inner)),
    "too deep": lambda: nested(20_000, lambda inner: [inner]),
}
