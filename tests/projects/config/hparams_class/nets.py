from torch import nn

class Flow(nn.Module):
    def __init__(self, channels, hidden, orthogonal=False, **kwargs):
        super().__init__()
        self.mix = nn.Linear(channels, hidden)
        if orthogonal:
            nn.utils.parametrizations.orthogonal(self.mix)  # culprit
