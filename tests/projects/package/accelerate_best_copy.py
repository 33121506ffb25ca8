import copy
import torch
from accelerate import Accelerator

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = torch.nn.Linear(2, 2)
    def forward(self, x):
        self.last = self.fc(x)  # culprit
        return self.fc(x)

def main():
    accelerator = Accelerator(cpu=True)
    net = Net()
    net, optimizer = accelerator.prepare(net, torch.optim.SGD(net.parameters(), 0.1))
    accelerator.backward(net(torch.randn(1, 2)).sum())
    best = copy.deepcopy(accelerator.unwrap_model(net))  # culprit
