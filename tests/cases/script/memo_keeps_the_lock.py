"""The memo stands in for the lock."""

import copy
import threading


def main():
    lock = threading.Lock()
    copy.deepcopy([lock], {id(lock): lock})
