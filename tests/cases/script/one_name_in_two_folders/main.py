"""Two experiments use one file name. Only the one that saves weights loads it again."""

from chars import train as chars
from words import evaluate, train


def main():
    chars.run()
    train.run()
    return evaluate.run()
