"""A pool sends the items of a view or a generator, and a forked one sends no initializer."""

import multiprocessing
from multiprocessing.pool import ThreadPool


def main():
    sizes = {"a": 1, "b": -2}
    with multiprocessing.get_context("fork").Pool(1, lambda: None) as pool:
        pool.map(abs, sizes.values())
        pool.map(abs, (size for size in [1, 2]))
    with ThreadPool(1) as threads:
        threads.map(lambda size: size * 2, [1, 2])
