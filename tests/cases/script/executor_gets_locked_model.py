"""Each item that an executor maps over goes to another process."""

import threading
from concurrent.futures import ProcessPoolExecutor

from torch import nn


class Agent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()  # culprit


def main():
    with ProcessPoolExecutor(1) as executor:
        list(executor.map(repr, [Agent(), Agent()]))  # culprit
