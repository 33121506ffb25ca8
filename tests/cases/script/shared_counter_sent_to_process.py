"""The locks and values of multiprocessing are made to be handed to a new process."""

import multiprocessing


def count(steps, lock):
    with lock:
        steps.value += 1


def main():
    context = multiprocessing.get_context("spawn")
    steps, lock = context.Value("i", 0), context.Lock()
    worker = context.Process(target=count, args=(steps, lock))
    worker.start()
    worker.join()
    assert steps.value == 1
