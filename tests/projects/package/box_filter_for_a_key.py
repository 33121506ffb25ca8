"""A transform makes a lambda for the option None."""

import pickle

from torchvision.transforms import v2


def main():
    steps = v2.Compose([v2.RandomHorizontalFlip(), v2.SanitizeBoundingBoxes(labels_getter=None)])  # culprit
    pickle.dumps(steps)
