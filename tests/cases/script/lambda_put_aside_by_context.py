"""A context manager takes the lambda away while the block saves."""

import contextlib
import pickle


@contextlib.contextmanager
def plain(state):
    fn = state.pop("fn")
    yield
    state["fn"] = fn
def main():
    state = {"fn": lambda: 1}
    with plain(state):
        pickle.dumps(state)
