import torch
from lightning.fabric import Fabric

def train(fabric):
    net = torch.nn.Linear(2, 2)
    optimizer = torch.optim.SGD(net.parameters(), 0.1)
    schedule = lambda step: 1.0  # culprit
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, schedule)
    fabric.save(path="s.ckpt", state=dict(net=net, scheduler=scheduler, schedule=schedule))  # culprit

def main():
    Fabric(accelerator="cpu", devices=1).launch(train)
