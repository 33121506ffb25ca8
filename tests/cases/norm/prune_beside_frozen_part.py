"""Another layer is frozen, and only the bias of the pruned one."""

from torch import nn
from torch.nn.utils import prune


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Linear(4, 4)
        self.head = nn.Linear(4, 4)


def build():
    net = Net()
    for name, parameter in net.named_parameters():
        if name.startswith("body"):
            parameter.requires_grad = False
    net.head.bias.requires_grad = False
    prune.l1_unstructured(net.head, "weight", 0.5)  # culprit
    return net
