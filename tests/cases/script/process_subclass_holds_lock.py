"""A process of the program's own class is sent itself."""

import threading

import torch.multiprocessing as mp


class Worker(mp.get_context("spawn").Process):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()  # culprit
def main():
    w = Worker()  # culprit
    w.start()  # culprit
    w.join()
