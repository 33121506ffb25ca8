import math  # culprit


RATE = math.exp(-3)
