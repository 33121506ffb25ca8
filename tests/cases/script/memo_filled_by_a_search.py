"""A walk over the object puts every lock into the memo."""

import copy
import threading


class Guarded:
    def __init__(self):
        self.lock = threading.Lock()


def main():
    guarded, memo = Guarded(), {}
    waiting = [guarded]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Guarded):
            waiting += [getattr(node, name) for name in dir(node) if not name.startswith("_")]
        else:
            memo[id(node)] = threading.Lock()
    copy.deepcopy(guarded, memo=memo)
