"""With its default it uses a function of the module."""

import pickle

from torchvision.transforms import v2


def main():
    pickle.dumps(v2.Compose([v2.RandomHorizontalFlip(), v2.SanitizeBoundingBoxes(), v2.Normalize([0.5], [0.5])]))
