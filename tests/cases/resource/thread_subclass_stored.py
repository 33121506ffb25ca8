"""A subclass of Thread is as much a thread."""

import threading

from torch import nn


class Prefetcher(threading.Thread):  # culprit
    def run(self):
        pass


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.prefetcher = Prefetcher()  # culprit


def build():
    return Net()
