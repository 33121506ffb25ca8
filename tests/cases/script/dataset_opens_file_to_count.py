"""To shuffle, the loader asks for the length before the workers start."""

import torch


class Lines(torch.utils.data.Dataset):
    def __init__(self, path):
        self.path = path
        self.file = None

    def __len__(self):
        if self.file is None:
            self.file = open(self.path)  # culprit
        return 2

    def __getitem__(self, index):
        return index


def main():
    open("lines.txt", "w").close()
    loader = torch.utils.data.DataLoader(
        Lines("lines.txt"), shuffle=True, num_workers=1, multiprocessing_context="spawn"
    )
    for _ in loader:
        pass
