import threading
from torch import nn

class Cache(nn.Module):
    def __init__(self, shared=False):
        super().__init__()
        self.lock = threading.RLock() if shared else None  # culprit

NETS = {cls.__name__.lower(): cls for cls in (Cache,)}
