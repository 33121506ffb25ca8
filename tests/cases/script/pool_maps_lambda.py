"""A pool pickles its tasks, even for workers that were forked."""

import multiprocessing


def main():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        pool.map(lambda size: size * 2, [1, 2])  # culprit
