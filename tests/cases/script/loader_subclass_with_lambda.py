"""A subclass of DataLoader hands a lambda to its base."""

from torch.utils.data import DataLoader


class Loader(DataLoader):
    def __init__(self, data, **kw):
        super().__init__(data, collate_fn=lambda b: b, **kw)  # culprit
def main():
    list(Loader([1, 2], num_workers=1, multiprocessing_context="spawn"))  # culprit
