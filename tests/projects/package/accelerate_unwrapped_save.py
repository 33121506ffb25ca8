import torch
from accelerate import Accelerator
from torch import nn

class Net(nn.Module):
    def __init__(self, scale=None):
        super().__init__()
        self.fc = nn.Linear(2, 2)
        self.scale = scale  # culprit

def main():
    accelerator = Accelerator(cpu=True)
    model = Net(lambda t: t * 2)  # culprit
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    model, optimizer = accelerator.prepare(model, optimizer)
    accelerator.save(accelerator.unwrap_model(model), "m.pt")  # culprit
