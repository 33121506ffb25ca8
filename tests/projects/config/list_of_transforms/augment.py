class Crop:
    def __init__(self, size):
        self.size = size

def gain(db):
    def apply(x):  # culprit
        return x * db
    return apply  # culprit
