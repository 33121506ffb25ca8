from collections import defaultdict
from torch import nn

class Tagger(nn.Module):
    def __init__(self, vocab):
        super().__init__()
        self.ids = defaultdict(lambda: vocab["unknown"]) if vocab["open"] else {}  # culprit
