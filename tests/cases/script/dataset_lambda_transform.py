"""A split of a dataset takes the whole dataset to the workers."""

import torch
from torch.utils.data import DataLoader
from torch.utils.data import Dataset


class Numbers(Dataset):
    def __init__(self, transform):
        self.transform = transform  # culprit
    def __len__(self):
        return 4
    def __getitem__(self, i):
        return self.transform(i)
def main():
    data = Numbers(lambda i: i * 2)  # culprit
    train, _ = torch.utils.data.random_split(data, [2, 2])
    opts = dict(num_workers=1, multiprocessing_context="spawn")
    list(DataLoader(train, **opts))  # culprit
