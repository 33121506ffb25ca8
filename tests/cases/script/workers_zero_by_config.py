"""Nobody asks for workers."""

from torch.utils.data import DataLoader


def loader(data, workers=0):
    return DataLoader(data, num_workers=workers, collate_fn=lambda b: b)
def main():
    list(loader([1, 2]))
