"""The name of the class now belongs to a function, so pickle cannot find the class."""
from torch import nn


def singleton(kind):
    made = {}

    def get():
        if kind not in made:
            made[kind] = kind()
        return made[kind]

    return get


@singleton  # culprit
class Vocabulary:  # culprit
    def __init__(self):
        self.words = ["a"]


def build():
    model = nn.Embedding(1, 2)
    model.vocabulary = Vocabulary()  # culprit
    return model
