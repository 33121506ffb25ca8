from torch import nn


class Gate(nn.Module):
    def __init__(self, squash=False):
        super().__init__()
        if squash:
            self.last = lambda x: x.tanh()  # culprit
