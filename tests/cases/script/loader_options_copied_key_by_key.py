"""Options that are copied key by key ask for no workers."""

import inspect

import torch
from torch import nn

class Data:
    def __init__(self, **kwargs):
        kwargs.setdefault("num_workers", 0)
        self.loader_kwargs = {}
        for key, value in kwargs.items():
            if key not in inspect.signature(sorted).parameters:
                self.loader_kwargs[key] = value

    def train_dataloader(self):
        return self.full(shuffle=False, **self.loader_kwargs)

    def full(self, **kwargs):
        return torch.utils.data.DataLoader([1], collate_fn=lambda xs: xs[0], **kwargs)

def build():
    loader = Data().train_dataloader()
    assert loader.num_workers == 0 and list(loader) == [1]
    return nn.Linear(2, 2)
