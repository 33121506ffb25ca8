"""How deep `deepcopy` and pickle can go. Both recurse, where our own walk keeps a list."""

from __future__ import annotations

import bisect
import functools
import inspect
import pickle
import sys

# Less deep than this, no limit needs working out.
ALWAYS_FINE = 100
DEEPEST_TRIED = 200_000


def cost(value: object, operation: str) -> int:
    """How many levels of recursion the operation spends on entering the value."""
    return 2 if operation == "deepcopy" or type(value) is list or type(value) is dict else 1


class Overflows:
    """A sorted sequence for `bisect`: whether pickle overflows at each depth."""

    def __getitem__(self, depth: int) -> bool:
        nested: object = None
        for _ in range(depth):
            nested = (nested,)
        try:
            pickle.dumps(nested)
        except RecursionError:
            return True
        return False

    def __len__(self) -> int:
        return DEEPEST_TRIED


@functools.cache
def native_limit() -> int:
    return bisect.bisect(Overflows(), False)


def limit(operation: str) -> int:
    # From Python 3.12, code in C has a limit of its own, which nothing tells.
    if operation != "deepcopy" and sys.version_info >= (3, 12):
        return native_limit()
    frame, used = inspect.currentframe(), 0
    while frame:
        frame, used = frame.f_back, used + 1
    return sys.getrecursionlimit() - used
