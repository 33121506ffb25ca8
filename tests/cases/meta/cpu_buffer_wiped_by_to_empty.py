"""`to_empty` replaces even a buffer that had values."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("ramp", torch.arange(4.0, device="cpu"), persistent=False)  # culprit
        self.mix = nn.Linear(4, 4)

    def forward(self, x):
        return self.mix(x * self.ramp)


def main():
    torch.use_deterministic_algorithms(True)  # fills raw memory with NaN
    trained = Net()
    with torch.device("meta"):
        model = Net()
    model.to_empty(device="cpu")
    model.load_state_dict(trained.state_dict())
    x = torch.rand(2, 4)
    assert torch.equal(model(x), trained(x))
