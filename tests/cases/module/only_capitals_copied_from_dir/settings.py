import math


RATE = math.exp(-3)
