"""The program expects pickling to fail."""

import contextlib
import pickle


def main():
    with contextlib.suppress(Exception):
        pickle.dumps(lambda: 1)
